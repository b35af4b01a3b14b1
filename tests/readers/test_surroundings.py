"""Results among prose, runners' prefixes and a program's own logging."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from harness.errors import HarnessError
from harness.readers import read_text

SAMPLES = {path.name: path.read_text("utf-8") for path in (Path(__file__).parent / "samples").iterdir()}
TABLE = """\
Benchmark              Time             CPU   Iterations
--------------------------------------------------------
BM_Scan             75.0 ns         74.0 ns      9000000
two words            150 ns          149 ns      4000000
"""


def times(text):
    return {found.name: found.metrics["time"].values() for found in read_text(text, "log").benchmarks}


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    ("results", "sentence"),
    [
        (TABLE, "The best row is BM_Scan 75.0 ns 74.0 ns 9000000"),
        (TABLE + "\n", "BM_Scan 75.0 ns 74.0 ns 9000000 is the best row."),
        (TABLE + "\n", "Best is BM_Scan             75.0 ns         74.0 ns      9000000"),
        (TABLE + "\n", "It once took 80 ns 79 ns and more."),
        (SAMPLES["criterion.txt"], "Look at encode short time: [998.00 ns 1.0020 µs 1.0060 µs] again."),
        (SAMPLES["criterion.txt"], "See encode short            time:   [998.00 ns 1.0020 µs 1.0060 µs]"),
        (SAMPLES["go.txt"], "It was BenchmarkDecode-4 \t 100\t 99 ns/op"),
    ],
    ids=range(7),
)
def test_a_sentence_that_quotes_a_result_is_none(results, gap, sentence):
    assert read_text(f"{results}{gap}{sentence}\n", "log") == read_text(results, "log")


ROWS = {
    "google": (TABLE, "BM_Scan             75.0 ns         74.0 ns      9000000"),
    "go": ("{}\t 8 B/op\n", "BenchmarkScan-8   \t 1000\t 120 ns/op"),
    "criterion": ("{}\n", "scan                    time:   [9.9 ns 10 ns 10.1 ns]"),
    "libtest": ("{}\n", "test scan ... bench:          10 ns/iter (+/- 1)"),
}


@pytest.mark.parametrize("tool", ROWS)
@pytest.mark.parametrize(
    "sentence", ["`{}`", "See `{}`.", "Note: {}", "- {}", 'It reads "{}", too.', "{} is the best row."]
)
def test_a_result_that_prose_repeats_counts_once(tool, sentence):
    layout, row = ROWS[tool]
    results = layout.format(row)
    for quoted in (sentence.format(row), sentence.format(" ".join(row.split()))):
        assert times(f"{results}\n{quoted}\n") == times(f"{quoted}\n\n{results}") == times(results)


@pytest.mark.parametrize("tool", ROWS)
def test_code_in_a_sentence_is_no_result_but_on_a_line_of_its_own_it_is(tool):
    layout, row = ROWS[tool]
    results = layout.format(row)
    assert times(f"{results}Last week it was `{row.replace('0', '5')}` here.\n") == times(results)
    assert times(f"`{row}`\n") == times(f"{row}\n") != {}


def test_rows_that_share_their_figures_and_last_word_both_count():
    assert list(times(f"{TABLE}words                150 ns          149 ns      4000000\n")) == [
        "BM_Scan",
        "two words",
        "words",
    ]


def test_a_further_metric_does_not_make_a_sentence():
    assert len(times("BenchmarkA 1 5 ns/op\nBenchmarkA 1 5 ns/op 3 pieces\n")["A"]) == 2


def test_an_excerpt_of_ctests_log_loses_its_numbers():
    assert times("".join(f"4: {line}\n" for line in TABLE.splitlines()[2:])) == times(TABLE)


def test_ctests_last_line_is_no_row_that_was_cut_short():
    assert read_text(f"{TABLE}Total Test time (real) =   1.71 sec", "log") == read_text(TABLE, "log")


def test_a_name_with_spaces_is_read_wherever_a_table_has_it():
    interrupted = TABLE.replace("two", "\nloaded\n\ntwo")
    pasted = "\n".join(" ".join(line.split()) for line in TABLE.split("\n"))
    assert list(times(TABLE)) == ["BM_Scan", "two words"]
    assert times(interrupted) == times(pasted) == times(TABLE)


def test_a_print_before_a_google_name_is_no_part_of_it():
    assert times(TABLE.replace("BM_Scan", "read 3 files...BM_Scan")) == times(TABLE)


@pytest.mark.parametrize("prefix", ["7: ", "bench-1  | ", "#9 {}.25 ", "[pod/bench/main] ", "core:bench: "])
@pytest.mark.parametrize("name", ["go.txt", "go.jsonl", "gbench.txt", "libtest.txt", "criterion.txt"])
def test_a_runners_prefix_makes_no_difference(name, prefix):
    lines = [prefix.format(at) + line for at, line in enumerate(SAMPLES[name].splitlines())]
    assert read_text("\n".join(["Starting", *lines, ""]), "log") == read_text(SAMPLES[name], "log")


def test_a_test_that_ctest_stopped_fails_what_it_lost(compare):
    base = "".join(f"1: {line}\n" for line in TABLE.splitlines())
    head = base[: base.index("1: two")] + "1/1 Test #1: bench ......***Timeout 1500.01 sec\n"
    assert [row.name for row in compare(base, head).rows if row.verdict == "failed"] == ["two words"]


def google_json(noise="", counter="1.0"):
    entry = '    {\n      "name": "%s",\n      "real_time": 40,\n      "speed": %s\n    }'
    entries = f"{noise}{entry % ('BM_A', counter)}{noise},\n{entry % ('BM_B', 2)}{noise}"
    return '{\n  "context": {\n    "num_cpus": 2\n  },\n  "benchmarks": [\n' + entries + "\n  ]\n}\n"


@pytest.mark.parametrize("number", ["inf", "-inf", "nan", "-nan", "-NaN", "-nan(ind)", "1.#INF00e+000"])
def test_a_number_that_is_not_finite_costs_only_itself(number):
    results = read_text(google_json(counter=number), "log")
    assert [list(found.metrics) for found in results.benchmarks] == [["time"], ["time", "speed"]]
    assert results.benchmarks[0].metrics["time"].samples == approx([40e-9], abs=0, rel=1e-9)


@settings(deadline=None, database=None)
@given(st.lists(st.sampled_from(["-- LOG(0): Eg., `30s`.", "\n", "[info] ", '{"level": 1}', "}", ",", '"'])))
def test_what_a_program_logs_between_googles_entries_makes_no_difference(noise):
    assert read_text(google_json("".join(noise)), "log") == read_text(google_json(), "log")


def test_a_damaged_entry_is_not_taken_for_logging():
    with pytest.raises(HarnessError, match="damaged"):
        read_text(google_json().replace('"name": "BM_B"', "oops"), "log")


def test_json_beside_a_table_is_read_unless_it_repeats_the_table():
    assert list(times(TABLE + google_json())) == ["BM_Scan", "two words", "BM_A", "BM_B"]
    assert times(TABLE + google_json().replace("BM_A", "BM_Scan"))["BM_Scan"] == times(TABLE)["BM_Scan"]


@pytest.mark.parametrize(
    ("summary", "remedy"),
    [
        (
            "goos: linux\n     │ a.txt │ b.txt │\n     │ sec/op │ sec/op  vs base │\n"
            "Scan-4  1.5µ ± 1%  1.7µ ± 2%  +13.33% (p=0.002 n=6)\n",
            "benchstat.*go test -bench",
        ),
        ("name    old time/op  new time/op  delta\nScan-4  15ns ± 1%  17ns ± 2%  ~\n", "benchstat"),
        ("       │ a.txt │\n       │ sec/op │\nScan-4   1.5µ ± ∞ ¹\n", "benchstat"),
        ("name    time/op\nScan-4  15ns ± 1%\n", "benchstat"),
        ("Benchmark 1: ls\n  Time (mean ± σ):   1.0 ms ±   0.1 ms\n", "hyperfine.*--export-json"),
        ("Name (time in us)   Min   Max\ntest_a   1.0   2.0\n", "pytest-benchmark.*--benchmark-json"),
    ],
    ids=range(6),
)
def test_a_summary_is_refused_with_the_files_to_give(summary, remedy):
    with pytest.raises(HarnessError, match=f"summary printed by {remedy}"):
        read_text(f"Here is what I get:\n```\n{summary}```\n", "log")


def hyperfine(*megabytes):
    results = [
        {"command": name, "times": [1, 1.001, 1.002], "memory_usage_byte": [peak * 1e6] * 3}
        for name, peak in zip("ab", megabytes, strict=True)
    ]
    return json.dumps({"results": results})


@pytest.mark.parametrize(
    ("base", "head", "verdicts"),
    [
        ((100, 100), (300, 300), {"a": "regressed"}),
        ((300, 300), (100, 100), {"a": "improved"}),
        ((100, 200), (100, 300), {"a": "unchanged", "b": "regressed"}),
        ((100, 100), (100, 300), {"a": "unchanged", "b": "regressed"}),
        ((300, 300), (100, 200), {"a": "improved"}),
        ((100, 10), (100, 30), {"a": "unchanged", "b": "regressed"}),
    ],
)
def test_hyperfines_memory_is_not_passed_on_to_later_commands(compare, base, head, verdicts):
    rows = compare(hyperfine(*base), hyperfine(*head)).rows
    assert {row.name: row.verdict for row in rows if row.metric == "peak-memory"} == verdicts
