"""Any command that prints results."""

import pytest

from harness.own.cores import can_pin
from harness.runs.store import load_run

TIMES = {"Encode": 100, "Decode": 200}


def test_every_metric_is_judged_in_its_own_direction(scripted, compare, verdicts):
    scripted.commit("base", TIMES | {"Old": 1})
    scripted.commit("head", TIMES | {"Encode": 110, "New": 1})
    result = compare()
    assert result.status == 1
    assert verdicts(result) == {
        "Encode": "regressed",
        "Decode": "unchanged",
        "Old": "removed",
        "New": "added",
    }
    assert result.row("Encode")["ratio"] == pytest.approx(1.1)
    assert result.row("Encode", "MB/s")["verdict"] == "regressed"
    assert result.row("Encode", "bytes-allocated")["verdict"] == "unchanged"


HYPERFINE = """
import json
runs = [{"command": name, "times": [1], "memory_usage_byte": [peak]} for name, peak in times.items()]
sys.exit(print(json.dumps({"results": runs})))
"""


def test_hyperfines_memory_counts_only_where_it_is_the_commands_own(scripted, compare):
    scripted.commit("base", {"a": 1e8, "b": 1e8, "c": 1e8}, HYPERFINE)
    scripted.commit("head", {"a": 1e8, "b": 3e8, "c": 3e8}, HYPERFINE)
    rows = [row for row in compare().json["cases"] if row["metric"] == "peak-memory"]
    assert {row["name"]: row["verdict"] for row in rows} == {"a": "unchanged", "b": "regressed"}


def test_each_side_goes_first_equally_often(scripted, compare):
    scripted.commit("base", TIMES)
    scripted.commit("head", TIMES)
    assert compare().status == 0
    # Four rounds on one core and four on all, in any order.
    sides = [side for side, _ in scripted.calls()[-16 if can_pin() else -8 :]]
    rounds = list(zip(sides[::2], sides[1::2], strict=True))
    assert rounds.count(("base", "head")) == rounds.count(("head", "base")) == len(rounds) / 2


def test_only_the_undecided_benchmark_runs_again(scripted, compare, verdicts):
    times = {"BM_a/1": 100, "BM_a/10": 100, "BM_b<c++>(x)": 100}
    scripted.commit("base", times, google=True)
    scripted.commit("head", times, "times['BM_a/1'] += (-4, 4)[calls % 2] * (calls < 17)", google=True)
    assert set(verdicts(compare()).values()) == {"unchanged"}
    filters = [pattern for _, pattern in scripted.calls()]
    assert filters.count("all") == 2
    assert filters.count("^(BM_a/1)$") > filters.count("^(BM_a/10)$") > 0


def test_a_tool_that_ignores_the_filter_runs_whole(scripted, compare, verdicts):
    for label, slow in (("base", 100), ("head", 150)):
        scripted.commit(
            label, {"BM_a": 100, "BM_b": slow}, "os.environ['BENCHMARK_FILTER'] = ''", google=True
        )
    assert verdicts(compare()) == {"BM_a": "unchanged", "BM_b": "regressed"}
    assert scripted.calls()[-1][1] == "all"


def test_filter_and_thresholds(scripted, compare, verdicts):
    scripted.commit("base", TIMES)
    scripted.commit("head", {"Encode": 105, "Decode": 300})
    assert verdicts(compare("--filter", "Enc*", "--threshold", "20%")) == {"Encode": "unchanged"}
    assert "Did you mean 'Encode'" in compare("--filter", "Encdoe").err
    scripted.configure('[thresholds]\n"Decode" = "90%"')
    assert verdicts(compare()) == {"Encode": "regressed", "Decode": "unchanged"}


def test_shards_merge_into_the_whole(scripted, compare, harness, verdicts, tmp_path):
    scripted.commit("base", TIMES)
    scripted.commit("head", TIMES | {"Decode": 300})
    folders = [tmp_path / "one", tmp_path / "two"]
    for index, folder in enumerate(folders, 1):
        assert len(verdicts(compare("--shard", f"{index}/2", "--out", folder))) == 1
    merged = harness("report", *folders, "--format", "json")
    assert verdicts(merged) == {"Encode": "unchanged", "Decode": "regressed"}


def test_a_run_records_which_benchmarks_it_measured(scripted, harness, tmp_path):
    def digest(head):
        harness("compare", "HEAD~2", head, "--out", tmp_path / head)
        return load_run(tmp_path / head).cases[0].context["benchmarks"]

    scripted.commit("base", TIMES)
    scripted.repo.commit({})
    scripted.commit("head", TIMES)
    assert digest("HEAD~2") == digest("HEAD~1") != digest("HEAD")


def test_results_come_from_this_round_and_not_an_earlier_one(scripted, compare, verdicts):
    scripted.configure('results = "out/*.txt"')
    writes = "os.makedirs('out', exist_ok=True); sys.stdout = open('out/a.txt', 'w')"
    scripted.commit("base", TIMES, writes)
    scripted.commit("head", TIMES | {"Decode": 300}, writes)
    assert verdicts(compare()) == {"Encode": "unchanged", "Decode": "regressed"}
    scripted.commit("once", TIMES, f"if calls == 1: {writes}")
    assert set(verdicts(compare()).values()) == {"failed"}


@pytest.mark.parametrize("place", ["{checkout}/kept.txt", "../kept.txt", ".", "link/kept.txt"])
def test_results_outside_the_side_are_refused(scripted, compare, place):
    checkout = scripted.repo.path
    scripted.repo.write({"kept.txt": "mine"})
    (checkout.parent / "kept.txt").write_text("mine")
    (checkout / "link").symlink_to(checkout.parent)
    scripted.configure(f'results = "{place.format(checkout=checkout)}"')
    scripted.commit("base", TIMES)
    scripted.commit("head", TIMES)
    result = compare()
    assert result.status == 2 and "not inside the project" in result.err
    assert (checkout / "kept.txt").read_text() == (checkout.parent / "kept.txt").read_text() == "mine"


def test_list_runs_the_working_tree(scripted, harness):
    scripted.commit("base", TIMES)
    assert harness("list", "--filter", "E*").out == "Encode  time, bytes-allocated, MB/s\n"


def test_options_for_suites_are_refused_before_the_build(scripted, harness):
    scripted.commit("base", TIMES)
    for words in (["HEAD", ".", "--suite", "gpt2"], ["HEAD", "engine:reference"]):
        result = harness("compare", *words)
        assert result.status == 2 and "[command]" in result.err and "Building" not in result.err


@pytest.mark.parametrize("head", [{"Encode": 100}, {"Encode": 100, "Decode2": 600}], ids=["cut", "renamed"])
def test_a_benchmark_that_head_no_longer_runs_blocks_until_accepted(scripted, compare, verdicts, head):
    scripted.commit("base", TIMES)
    scripted.commit("head", head)
    result = compare()
    assert (result.status, verdicts(result)["Decode"]) == (1, "removed")
    assert compare("--accept", "Decode").status == 0


def test_only_chooses_among_the_tools_metrics(scripted, compare):
    scripted.commit("base", TIMES)
    scripted.commit("head", TIMES | {"Decode": 300})
    memory = compare("--only", "memory")
    assert (memory.status, {row["metric"] for row in memory.json["cases"]}) == (0, {"bytes-allocated"})
    assert compare("--only", "time").status == 1
    assert compare("--only", "output").status == 2


def test_only_what_no_benchmark_reports_is_no_pass(scripted, compare):
    scripted.commit("base", {"BM_a": 100}, google=True)
    scripted.commit("head", {"BM_a": 100}, google=True)
    result = compare("--only", "memory")
    assert result.status == 2 and "Leave out --only" in result.err


@pytest.mark.skipif(not can_pin(), reason="needs two cores")
@pytest.mark.parametrize(("until", "threshold"), [(7, 0.02), (1000, 0.1)], ids=["for a while", "always"])
def test_a_benchmark_is_threaded_only_if_one_core_is_always_slower(scripted, compare, until, threshold):
    slow = f"times['Encode'] *= 2 if len(os.sched_getaffinity(0)) == 1 and calls < {until} else 1"
    scripted.commit("base", {"Encode": 100}, slow)
    scripted.commit("head", {"Encode": 100}, slow)
    assert compare().row("Encode")["threshold"] == threshold
