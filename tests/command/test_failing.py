"""A failure never shows as a pass."""

import os

import pytest

from harness.own.launch import Launch
from harness.own.program import Program
from harness.own.tools import Tool
from harness.rounds.budget import Budget

TIMES = {"Encode": 100, "Decode": 200}


@pytest.mark.parametrize(
    "fault",
    [
        "sys.exit('boom')",
        "if calls == 2: sys.exit('boom')",
        "if calls == 4: sys.exit('boom')",
        "import atexit; atexit.register(lambda: (print('boom', flush=True), os._exit(3)))",
    ],
    ids=["at once", "while planning", "in one round", "after its results"],
)
def test_head_alone_fails(scripted, compare, fault):
    scripted.commit("base", TIMES)
    scripted.commit("head", TIMES, fault)
    result = compare("--filter", "Encode")
    assert (result.status, result.json["verdict"]) == (1, "failed")
    assert "boom" in result.out


def test_a_pipe_does_not_hide_a_panic(scripted, compare, verdicts):
    scripted.configure(suffix=" | cat")
    scripted.commit("base", TIMES)
    scripted.commit("head", {"Encode": 100}, "import atexit; atexit.register(print, 'panic: boom')")
    assert verdicts(compare()) == {"Encode": "unchanged", "Decode": "failed"}


def test_a_clean_exit_before_the_closing_line(scripted, compare, verdicts):
    scripted.commit("base", TIMES, "import atexit; atexit.register(print, 'PASS')")
    scripted.commit("head", {"Encode": 100})
    assert verdicts(compare()) == {"Encode": "unchanged", "Decode": "failed"}


@pytest.mark.parametrize(
    ("value", "verdict"), [("exit", "failed"), (None, "removed")], ids=["exits", "skips"]
)
def test_a_listed_benchmark_that_gives_no_result(scripted, compare, value, verdict):
    scripted.commit("base", {"BM_a": 100, "BM_b": 100}, google=True)
    scripted.commit("head", {"BM_a": 100, "BM_b": value}, google=True)
    result = compare()
    assert (result.status, result.json["verdict"]) == (1, verdict)


def test_a_flood_of_output_does_not_remove_benchmarks(tmp_path):
    script = "echo BenchmarkA 1 9 ns/op; yes | head -c 70000000; echo BenchmarkB 1 9 ns/op"
    program = Program(Launch(["sh", "-c", script], tmp_path, dict(os.environ)), Tool(), None)
    assert "more than 32 MB" in program.run(None, Budget(600), None).failure


def test_a_log_holds_no_environment_value(tmp_path, monkeypatch):
    monkeypatch.setenv("REGION", "north-by-17")
    script = 'echo "--- FAIL: BenchmarkA"; echo "    no $REGION"; exit 1'
    program = Program(Launch(["sh", "-c", script], tmp_path, dict(os.environ)), Tool(), None)
    reading = program.run(None, Budget(600), None)
    assert "no $REGION" in reading.failure and "no $REGION" in reading.failed["A"]


def test_a_time_that_head_stops_reporting(scripted, compare, verdicts):
    scripted.commit("base", TIMES)
    scripted.commit("head", {"Encode": 100}, "print('BenchmarkDecode 1 16 B/op')")
    result = compare()
    assert verdicts(result) == {"Encode": "unchanged", "Decode": "failed"}
    assert "only one side reports it: MB/s, time" in result.out


def test_a_metric_that_head_stops_reporting_blocks_until_accepted(scripted, compare, harness):
    scripted.commit("base", {}, "print('BenchmarkA 1 9 ns/op 16 B/op')")
    scripted.commit("head", {}, "print('BenchmarkA 1 9 ns/op')")
    result = compare()
    assert (result.status, result.row("A", "bytes-allocated")["verdict"]) == (1, "removed")
    assert "no longer reports" in harness("compare", "HEAD~1", "HEAD").out
    assert compare("--accept", "A").status == 0


def test_head_hangs(scripted, compare):
    scripted.commit("base", TIMES)
    scripted.commit("head", TIMES, "time.sleep(600)")
    result = compare("--budget", "12s")
    assert result.status == 1 and "Stopped after" in result.out


@pytest.mark.parametrize("call", [1, 4])
def test_one_accident_in_base_does_not_excuse_head(scripted, compare, verdicts, call):
    scripted.commit("base", TIMES, f"if calls == {call}: sys.exit('boom')")
    scripted.commit("head", TIMES | {"Decode": 300})
    assert verdicts(compare()) == {"Encode": "unchanged", "Decode": "regressed"}


def test_an_accident_in_bases_first_run_does_not_excuse_heads_whole_run(scripted, compare, verdicts):
    crash = "import atexit; atexit.register(lambda: (sys.stdout.flush(), os._exit(3)))"
    scripted.commit("base", {"BM_a": 100}, f"if calls == 1: {crash}", google=True)
    scripted.commit("head", {"BM_a": 100}, f"if calls == 1: {crash}", google=True)
    assert verdicts(compare())["(benchmark run)"] == "failed"


def test_a_benchmark_that_fails_now_and_then_on_both_sides_is_broken(scripted, compare, verdicts):
    scripted.commit("base", TIMES, "if calls == 9: del times['Decode']")
    scripted.commit("head", TIMES, "if calls == 3: del times['Decode']")
    assert verdicts(compare()) == {"Encode": "unchanged", "Decode": "broken"}


def test_no_results_is_no_pass(scripted, compare):
    scripted.commit("base", TIMES)
    scripted.commit("head", {}, "print('PASS')")
    assert compare().status == 1
    scripted.commit("next", {}, "print('PASS')")
    result = compare()
    assert result.status == 2 and "no benchmark result" in result.err and "PASS" in result.err


def test_both_sides_fail(scripted, compare):
    scripted.commit("base", TIMES, "sys.exit('boom')")
    scripted.commit("head", TIMES, "sys.exit('boom')")
    result = compare("--filter", "Encode")
    assert result.status == 2 and [row["verdict"] for row in result.json["cases"]] == ["broken"]


def test_head_does_not_build(scripted, compare):
    scripted.configure('build = "! grep -o unbuildable bench.py"')
    scripted.commit("base", TIMES)
    scripted.commit("unbuildable", TIMES)
    result = compare()
    assert result.status == 1 and "did not build" in result.row("(build)")["detail"]


def test_a_budget_that_ends_early_is_no_pass(scripted, compare):
    scripted.commit("base", TIMES, "time.sleep(600)")
    scripted.commit("head", TIMES)
    result = compare("--budget", "1s")
    assert result.status == 2 and "Raise --budget" in result.err
