"""Which results are compared with which."""

import pytest
from msgspec import structs

from harness.comparison.judge import judge
from harness.readers import results_from_run, run_from_results
from harness.readers.join import DRIFT_NOTE
from harness.runs.model import Case, Outcome, Run, Series, Shard, Side


def verdicts(comparison):
    return {row.name: row.verdict for row in comparison.rows}


def test_one_name_in_two_packages_is_two_cases(compare, go_lines):
    def log(second):
        return f"pkg: a\n{go_lines('Load', 5, 5)}pkg: b\n{go_lines('Load', second, second)}"

    comparison = compare(log(7), log(14))
    assert verdicts(comparison) == {"Load [a]": "unchanged", "Load [b]": "regressed"}
    assert [(table.context, table.names) for table in comparison.tables] == [
        ({"pkg": key}, ["Load"]) for key in "ab"
    ]


def test_another_cpu_is_compared_with_a_note(compare, go_lines):
    comparison = compare("cpu: old\n" + go_lines("Load", 5, 5), "cpu: new\n" + go_lines("Load", 9, 9))
    assert verdicts(comparison) == {"Load": "regressed"}
    assert comparison.notes == [DRIFT_NOTE, "The sides differ in cpu: 'old' and 'new'."]


def test_a_key_that_tells_results_apart_on_both_sides_splits_them(compare, go_lines):
    text = f"model: bpe\n{go_lines('Load', 5, 5)}model: unigram\n{go_lines('Load', 9, 9)}"
    assert list(verdicts(compare(text, text))) == ["Load [bpe]", "Load [unigram]"]


def test_a_key_that_only_labels_repeats_does_not(compare, go_lines):
    base, head = ("".join(f"date: {day}\n{go_lines('Load', 5)}" for day in days) for days in ("123", "456"))
    comparison = compare(base, head)
    assert [row.samples for row in comparison.rows] == [(3, 3)]
    assert "Samples that differ in date were pooled." in comparison.notes


def test_sides_with_nothing_in_common_say_why(compare, go_lines):
    comparison = compare(go_lines("Load-4", 5, 5), go_lines("Load-8", 5, 5))
    assert verdicts(comparison) == {"Load-4": "removed", "Load-8": "added"}
    assert "-cpu" in comparison.notes[1]


def test_default_thresholds_and_one_given(harness, tmp_path):
    (tmp_path / "log").write_text("BenchmarkA 1 5 ns/op 8 B/op 1 allocs/op\n")
    for given, expected in [([], [0.02, 0.1, 0.1]), (["--threshold", "5%"], [0.05, 0.1, 0.1])]:
        rows = harness("compare", "log", "log", *given, "--format", "json", cwd=tmp_path).json["cases"]
        assert sorted(row["threshold"] for row in rows) == expected


def stored(digest, outcome="ok", engine="pieces"):
    series = Series(metric="time", unit="second", values=[[1.0, 1.0], [2.0, 3.0]])
    case = Case(
        name="gpt2/encode", hash=digest, outcomes=[Outcome(), Outcome(outcome, "log")], series=[series]
    )
    return Run(paired=True, sides=[Side(label="side", kind="engine", engine=engine)] * 2, cases=[case])


def test_a_side_of_a_stored_run_can_be_a_side():
    [case] = run_from_results(["a", "b"], [results_from_run(stored("x"), side) for side in (0, -1)]).cases
    assert (case.name, case.hash, case.series[0].values) == ("gpt2/encode", "x", [[1, 1], [2, 3]])
    [case] = run_from_results(
        ["a", "b"], [results_from_run(stored("x", state)) for state in ("ok", "failed")]
    ).cases
    assert case.outcomes == [Outcome(), Outcome("failed", "log")]


@pytest.mark.parametrize(
    ("state", "engine", "verdict"),
    [
        ("unreached", "pieces", "inconclusive"),
        ("unsupported", "pieces", "failed"),
        ("unsupported", "other", "unsupported"),
    ],
)
def test_a_stored_case_that_did_not_run_was_not_removed(state, engine, verdict):
    sides = [results_from_run(run) for run in (stored("x"), stored("x", state, engine))]
    assert verdicts(judge(run_from_results(["a", "b"], sides))) == {"gpt2/encode": verdict}


def test_a_shard_does_not_pass_for_the_whole_run():
    whole, part = stored("a"), stored("a")
    for run in (whole, part):
        run.cases[0].series[0].values = [[1.0] * 6] * 2
    whole.cases.append(structs.replace(whole.cases[0], name="gpt2/other"))
    part.shard = Shard(1, 2, "plan")
    statuses = [
        judge(run_from_results(["a", "b"], [results_from_run(base), results_from_run(part)])).exit_status
        for base in (whole, part)
    ]
    assert statuses == [2, 0]


def test_a_stored_case_with_a_metric_left_empty_was_not_reached():
    head = stored("x")
    head.cases[0].series = [
        Series(metric="time", unit="second", values=[[], []]),
        Series(metric="allocations", unit="count", values=[[1.0], [1.0]]),
    ]
    run = run_from_results(["a", "b"], [results_from_run(stored("x")), results_from_run(head)])
    assert verdicts(judge(run)) == {"gpt2/encode": "inconclusive"}


def test_an_unsupported_stored_case_is_not_taken_for_its_numbered_neighbour():
    run = stored("x", "unsupported")
    run.cases.append(structs.replace(stored("y").cases[0], name="gpt2/encode-100"))
    cases = run_from_results(["a", "b"], [results_from_run(run)] * 2).cases
    states = {case.name: case.outcomes[1].state for case in cases}
    assert states == {"gpt2/encode": "unsupported", "gpt2/encode-100": "ok"}


def test_cases_with_different_hashes_are_never_compared():
    run = run_from_results(["a", "b"], [results_from_run(stored(digest)) for digest in "xy"])
    assert {case.name: [outcome.state for outcome in case.outcomes] for case in run.cases} == {
        "gpt2/encode [x]": ["ok", "absent"],
        "gpt2/encode [y]": ["absent", "ok"],
    }
    assert "definition or data changed: gpt2/encode" in run.notes[1]
