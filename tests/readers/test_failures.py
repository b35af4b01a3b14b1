"""Nothing that went wrong in head reads as a pass."""

import json
from pathlib import Path

import pytest

SAMPLES = {path.name: path.read_text("utf-8") for path in (Path(__file__).parent / "samples").iterdir()}


def before(name, mark):
    return SAMPLES[name][: SAMPLES[name].index(mark)]


GO_FIRST = before("go.txt", "BenchmarkDecode")
GO_FAIL = "FAIL\nexit status 1\nFAIL\texample.org/pieces\t1.0s\nFAIL\n"
GO_PANIC = (
    "panic: no vocabulary\n\ngoroutine 7 [running]:\nexit status 2\nFAIL\texample.org/pieces\t1.0s\nFAIL\n"
)
RUST_PANIC = "thread 'main' (41) panicked at benches/pieces.rs:9:5:\nno vocabulary\nerror: bench failed\n"
EMPTY_PACKAGE_ENDS = '{"Action":"skip","Package":"example.org/empty"}\n'
GO_OTHER = (
    "goos: linux\npkg: example.org/other\nBenchmarkLoad-4 9 12 ns/op\nPASS\nok  \texample.org/other\t1s\n"
)
CRITERION_FIRST = before("criterion.txt", "Benchmarking decode")
NEXT_TARGET = "     Running benches/next.rs (target/release/deps/next-0123456789abcdef)\n"
NEXT_RESULT = "Benchmarking load: Analyzing\nload time: [1 ns 2 ns 3 ns]\n"
GBENCH_FIRST = before("gbench.txt", "BM_Load")
LONG = "decode/a very long name indeed"

SAMPLES["go-two"] = GO_OTHER + SAMPLES["go.txt"]
SAMPLES["criterion-two"] = SAMPLES["criterion.txt"] + NEXT_TARGET + NEXT_RESULT

# base's file, head's text, the cases that fail, and words of their log
FAILURES = {
    "go-fatal": (
        "go.txt",
        GO_FIRST + "--- FAIL: BenchmarkDecode\n    a_test.go:9: no vocabulary\n" + GO_FAIL,
        ["Decode-4"],
        "no vocabulary",
    ),
    "go-late-fatal": (
        "go.txt",
        before("go.txt", "PASS") + "BenchmarkDecode-4 \t--- FAIL: BenchmarkDecode-4\n" + GO_FAIL,
        ["Decode-4"],
        "FAIL",
    ),
    "go-parent": (
        "go.txt",
        "--- FAIL: BenchmarkEncode\nBenchmarkDecode-4 9 12 ns/op\n" + GO_FAIL,
        ["Encode/short-4"],
        "FAIL",
    ),
    "go-child": (
        "go.txt",
        "--- FAIL: BenchmarkEncode/short\n--- FAIL: BenchmarkEncode\nBenchmarkDecode-4 9 12 ns/op\n",
        ["Encode/short-4"],
        "short",
    ),
    "go-new": (
        "go.txt",
        before("go.txt", "PASS") + "--- FAIL: BenchmarkTrain\n" + GO_FAIL,
        ["Train"],
        "FAIL",
    ),
    "go-panic": ("go.txt", GO_FIRST + "BenchmarkDecode-4 \t" + GO_PANIC, ["Decode-4"], "no vocabulary"),
    "go-verbose-panic": (
        "go.txt",
        GO_FIRST + "BenchmarkDecode-4 0 NaN ns/op\n" + GO_PANIC,
        ["Decode-4"],
        "no vocabulary",
    ),
    "go-last-panic": ("go.txt", before("go.txt", "PASS") + GO_PANIC, ["(benchmark run)"], "no vocabulary"),
    "go-binary-panic": ("go.txt", GO_FIRST + "panic: no vocabulary\n", ["Decode-4"], "no vocabulary"),
    "go-test": (
        "go.txt",
        "--- FAIL: TestLoad (0.00s)\n" + GO_FAIL,
        ["Decode-4", "Encode/short-4"],
        "TestLoad",
    ),
    "go-build": (
        "go.txt",
        "./a.go:3:1: undefined: x\nFAIL\texample.org/pieces [build failed]\n",
        ["Decode-4", "Encode/short-4"],
        "undefined",
    ),
    "go-other-package": (
        "go.txt",
        SAMPLES["go.txt"] + "FAIL\texample.org/other [build failed]\n",
        ["(benchmark run)"],
        "other",
    ),
    "go-cut": ("go.txt", GO_FIRST, ["Decode-4"], "cut short"),
    "go-cut-in-samples": (
        "go.txt",
        GO_FIRST + "BenchmarkDecode-4 9 12 ns/op 0 B/op 0 allocs/op\n",
        ["(benchmark run)"],
        "cut short",
    ),
    "go-cut-after-new-ones": (
        "go.txt",
        GO_FIRST + "BenchmarkNew-4 9 12 ns/op\n" * 20,
        ["Decode-4"],
        "cut short",
    ),
    "go-cut-after-a-header": (
        "go-two",
        GO_OTHER + before("go.txt", "Benchmark"),
        ["Decode-4", "Encode/short-4"],
        "cut short",
    ),
    "go-first-program-dies": ("go-two", GO_FIRST + GO_OTHER, ["Decode-4"], "cut short"),
    "go-exits-cleanly": (
        "go.txt",
        GO_FIRST + "BenchmarkDecode\nok  \texample.org/pieces\t1s\n",
        ["Decode-4"],
        "before the result",
    ),
    "go-job-cancelled": (
        "go-two",
        GO_OTHER + "##[error]The operation was canceled.\n",
        ["Decode-4", "Encode/short-4"],
        "canceled",
    ),
    "go-json-package-never-ends": (
        "go-two",
        json.dumps({"Action": "output", "Output": GO_OTHER})
        + '\n{"Action":"start","Package":"example.org/pieces"}\n',
        ["Decode-4", "Encode/short-4"],
        "is running",
    ),
    "go-cut-in-unit": ("go.txt", GO_FIRST + "BenchmarkDecode-4 9 12 ns/", ["Decode-4"], "middle of a line"),
    "go-json-cut": (
        "go.jsonl",
        "".join(SAMPLES["go.jsonl"].splitlines(True)[:4]) + EMPTY_PACKAGE_ENDS,
        ["Encode-4"],
        "middle of a line",
    ),
    "criterion-cut-in-line": (
        "criterion.txt",
        "encode short time: [1 ns 2 ns 3 ns]\ndecode time: [1.9",
        [LONG],
        "middle of a line",
    ),
    "criterion-panic": (
        "criterion.txt",
        before("criterion.txt", f"\n{LONG}") + "\n" + RUST_PANIC,
        [LONG],
        "no vocabulary",
    ),
    "criterion-last-panic": (
        "criterion.txt",
        SAMPLES["criterion.txt"] + RUST_PANIC,
        ["(benchmark run)"],
        "no vocabulary",
    ),
    "criterion-cut": ("criterion.txt", before("criterion.txt", f"\n{LONG}"), [LONG], "ends before"),
    "criterion-cut-at-a-start": (
        "criterion.txt",
        f"{CRITERION_FIRST}Benchmarking {LONG}\n",
        [LONG],
        "start of",
    ),
    "criterion-killed": ("criterion.txt", CRITERION_FIRST + "Killed\n", [LONG], "Killed"),
    "criterion-cut-at-a-target": (
        "criterion-two",
        SAMPLES["criterion.txt"] + NEXT_TARGET,
        ["load"],
        "'next'",
    ),
    "criterion-first-target-exits": (
        "criterion-two",
        before("criterion.txt", f"\n{LONG}") + "\n" + NEXT_TARGET + NEXT_RESULT,
        [LONG],
        "ends before",
    ),
    "criterion-second-run-cut": (
        "criterion.txt",
        SAMPLES["criterion.txt"] + before("criterion.txt", f"\n{LONG}"),
        ["(benchmark run)", LONG],
        "ends before",
    ),
    "cargo-build": (
        "criterion.txt",
        "error[E0425]: cannot find value `x`\n",
        [LONG, "encode short"],
        "E0425",
    ),
    "libtest-failed": (
        "libtest.txt",
        before("libtest.txt", "test decode")
        + "test decode ... FAILED\n---- decode stdout ----\n"
        + RUST_PANIC
        + "test result: FAILED.\n",
        ["decode"],
        "no vocabulary",
    ),
    "libtest-cut": ("libtest.txt", before("libtest.txt", "test decode"), ["decode"], "ends before"),
    "libtest-cut-after-a-name": (
        "libtest.txt",
        before("libtest.txt", "bench:         310").partition("\n")[2],
        ["decode"],
        "no result",
    ),
    "gbench-error": (
        "gbench.json",
        SAMPLES["gbench.json"].replace(
            '_running_mean",', '_running_mean", "error_occurred": true, "error_message": "no vocabulary",'
        ),
        ["BM_running_mean"],
        "no vocabulary",
    ),
    "gbench-console-error": (
        "gbench.txt",
        before("gbench.txt", " 12.0 ms") + " ERROR OCCURRED: 'no vocabulary'\n",
        ["BM_Load<int, 2>"],
        "no vocabulary",
    ),
    "gbench-crash": (
        "gbench.txt",
        before("gbench.txt", "BM_Load") + "Segmentation fault\n",
        ["BM_Load<int, 2>"],
        "Segmentation",
    ),
    "gbench-cut": ("gbench.txt", before("gbench.txt", "11.0 ms"), ["BM_Load<int, 2>"], "middle of a line"),
    "gbench-timeout": ("gbench.txt", GBENCH_FIRST + "Terminated\n", ["BM_Load<int, 2>"], "Terminated"),
    "gbench-killed-in-a-script": (
        "gbench.txt",
        GBENCH_FIRST + "bench.sh: line 3:  4711 Killed    ./pieces\n",
        ["BM_Load<int, 2>"],
        "Killed",
    ),
    "gbench-exit": (
        "gbench.txt",
        GBENCH_FIRST + "##[error]Process completed with exit code 1.\n",
        ["BM_Load<int, 2>"],
        "exit code 1",
    ),
    "gbench-next-program-dies": (
        "gbench.txt",
        GBENCH_FIRST + before("gbench.txt", "---"),
        ["BM_Load<int, 2>"],
        "its last program",
    ),
    "pyperf-no-values": (
        "pyperf.json",
        SAMPLES["pyperf.json"].replace(', {"values": [0.1, 0.3]}, {"values": [0.3, 0.5]}', ""),
        ["encode"],
        "no value",
    ),
    "hyperfine-exit": (
        "hyperfine.json",
        SAMPLES["hyperfine.json"].replace("[0, 0, 0]", "[0, 3, 0]"),
        ["pieces encode"],
        "exit code 3",
    ),
    "hyperfine-signal": (
        "hyperfine.json",
        SAMPLES["hyperfine.json"].replace("[0, 0, 0]", "[0, null, 0]"),
        ["pieces encode"],
        "signal",
    ),
}


@pytest.mark.parametrize(("base", "head", "names", "words"), FAILURES.values(), ids=FAILURES)
def test_a_failure_in_head_fails_the_comparison(compare, base, head, names, words):
    comparison = compare(SAMPLES[base], head)
    failed = [row for row in comparison.rows if row.verdict == "failed"]
    assert sorted(row.name for row in failed) == names
    assert all(words in row.detail for row in failed)
    assert comparison.exit_status == 1


def test_a_failure_on_both_sides_is_not_heads_fault(compare):
    text = FAILURES["go-fatal"][1]
    comparison = compare(text, text)
    assert [row.name for row in comparison.rows if row.verdict == "broken"] == ["Decode"]
    assert comparison.exit_status == 0


def test_a_benchmark_missing_from_a_finished_log_was_removed(compare):
    comparison = compare(SAMPLES["go.txt"], GO_FIRST + "panic: recovered, and only printed\nPASS\n")
    assert [row.name for row in comparison.rows if row.verdict == "removed"] == ["Decode-4"]
    assert comparison.exit_status == 0


def test_a_log_with_no_closing_line_that_lacks_the_last_benchmark_gets_a_note(compare):
    comparison = compare(SAMPLES["gbench.txt"], before("gbench.txt", "BM_Load"))
    assert "head's log is cut short" in comparison.notes[1]


def test_a_log_that_ends_between_go_packages_gets_that_note(compare):
    assert "head's log is cut short" in compare(SAMPLES["go-two"], GO_OTHER).notes[1]


@pytest.mark.parametrize("name", ["go.txt", "criterion.txt", "libtest.txt", "gbench.txt"])
def test_a_later_step_that_fails_takes_no_benchmark(compare, name):
    comparison = compare(SAMPLES[name], SAMPLES[name] + "##[error]Process completed with exit code 1.\n")
    assert comparison.rows == compare(SAMPLES[name], SAMPLES[name]).rows


def test_a_last_target_that_is_empty_on_both_sides_is_no_crash(compare):
    comparison = compare(SAMPLES["criterion.txt"] + NEXT_TARGET, CRITERION_FIRST + NEXT_TARGET)
    assert [row.name for row in comparison.rows if row.verdict == "removed"] == [LONG]


def test_a_failure_on_both_sides_does_not_hide_a_cut(compare):
    known = "--- FAIL: BenchmarkTrain\n"
    comparison = compare(known + before("go.txt", "PASS") + GO_FAIL, known + GO_FIRST)
    assert [row.name for row in comparison.rows if row.verdict == "failed"] == ["Decode-4"]


@pytest.mark.parametrize(
    ("name", "mark", "noise"),
    [
        ("libtest.txt", "bench:         310", "loading\nthe vocabulary\n"),
        (
            "criterion.txt",
            "                        time:   [1.99",
            "Warning: Unable to complete 100 samples\n",
        ),
    ],
)
def test_a_line_printed_inside_a_result_does_not_lose_it(compare, name, mark, noise):
    noisy = SAMPLES[name].replace(mark, noise + mark)
    assert compare(SAMPLES[name], noisy).rows == compare(SAMPLES[name], SAMPLES[name]).rows


def test_a_filter_does_not_hide_a_crash(harness, tmp_path):
    (tmp_path / "old").write_text(SAMPLES["go.txt"])
    (tmp_path / "new").write_text(FAILURES["go-last-panic"][1])
    assert harness("compare", tmp_path / "old", tmp_path / "new", "--filter", "Decode*").status == 1


def test_cargos_two_streams_may_be_out_of_order(compare):
    text = SAMPLES["libtest.txt"].replace("test result", NEXT_TARGET + "test result")
    assert compare(SAMPLES["libtest.txt"], text).exit_status == 0


def test_a_crash_takes_only_its_own_package(compare, go_lines):
    def package(name, body):
        return f"pkg: example.org/{name}\n{body}"

    base = package("other", go_lines("Load", 5, 5) + go_lines("Old", 5, 5)) + SAMPLES["go.txt"]
    head = (
        package("other", go_lines("Load", 5, 5) + "PASS\nok  \texample.org/other\t1s\n") + GO_FIRST + GO_PANIC
    )
    verdicts = {row.name: row.verdict for row in compare(base, head).rows}
    assert (verdicts["Old"], verdicts["Decode-4"], verdicts["Load"]) == ("removed", "failed", "unchanged")
