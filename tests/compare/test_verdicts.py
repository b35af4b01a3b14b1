"""Real commits of a small engine, through the real command."""

import pyperf
import pytest
from small_engine import ADAPTER, CONFIG

from harness.comparison.judge import judge
from harness.runs.store import load_run

ENCODE = ("--filter", "gpt2/encode", "--format", "json")
# Wide enough that a loaded machine decides quickly; planted changes are far larger.
LOOSE = ("--threshold", "25%")


def compare(harness, *arguments):
    return harness("compare", "HEAD~1", "HEAD", *ENCODE, *LOOSE, *arguments)


def test_a_slowdown_is_flagged_stored_and_reported_again(repo, harness, tmp_path):
    repo.commit_engine()
    repo.commit_engine(work=3)
    result = compare(harness, "--out", tmp_path / "run")
    row = result.row("gpt2/encode")
    assert (result.status, result.json["verdict"], row["verdict"]) == (1, "regressed", "regressed")
    assert row["interval"][0] < row["ratio"] < row["interval"][1]
    assert row["ratio"] > 2

    again = harness("report", tmp_path / "run", "--format", "json")
    assert (again.status, again.json) == (1, result.json)
    suite = pyperf.BenchmarkSuite.load(str(tmp_path / "run" / "base.pyperf.json"))
    assert suite.get_benchmark("gpt2/encode").median() == pytest.approx(row["base"])

    text = harness("report", tmp_path / "run").out
    assert text.startswith("Failed. Of 1 case, 1 got slower")
    assert "\x1b" not in text
    assert max(len(line) for line in text.splitlines() if "harness " not in line) <= 80
    assert harness("report", tmp_path / "run", "--accept", "gpt2/*").status == 0


def test_identical_code_passes(repo, harness):
    repo.commit_engine()
    repo.commit({"README": "words"})
    result = compare(harness)
    assert (result.status, {row["verdict"] for row in result.json["cases"]}) == (0, {"unchanged"})
    assert len(result.json["cases"]) == 5


def test_a_sleep_is_a_slowdown(repo, harness):
    repo.commit_engine()
    repo.commit_engine(extra="len(text) == 41 and time.sleep(0.003)")
    assert compare(harness).row("gpt2/encode")["verdict"] == "regressed"


def test_the_line_that_got_slower_is_quoted(repo, harness, tmp_path):
    lines = [f"line {number} {'of text ' * 20}" for number in range(4000)]
    lines[1234] = "the rare one"
    (tmp_path / "text").write_text("\n".join(lines))
    repo.commit_engine()
    repo.commit_engine(extra="text == 'the rare one' and sum(range(5_000_000))")
    compare(harness, "--corpus", tmp_path / "text", "--out", tmp_path / "run")
    worst = judge(load_run(tmp_path / "run")).details["gpt2/encode"].worst_stretches[0]
    assert worst.excerpt == "the rare one"


def test_a_generator_is_timed_to_its_end(repo, harness):
    for work in (1, 4):
        lazy = (
            "eager = Words.encode\ndef lazy(self, text): yield from eager(self, text)\nWords.encode = lazy\n"
        )
        repo.commit({"harness.toml": CONFIG, "adapter.py": ADAPTER.format(work=work, extra="pass") + lazy})
    assert compare(harness).row("gpt2/encode")["ratio"] > 2


def test_a_crash_that_both_sides_reach_late_is_not_heads_fault(repo, harness):
    repo.commit_engine(extra="self.calls = getattr(self, 'calls', 0) + 1; assert self.calls < 6000")
    repo.commit({})
    assert compare(harness).row("gpt2/encode")["verdict"] == "broken"


def test_a_leak_is_hungrier(repo, harness):
    repo.commit_engine()
    repo.commit_engine(extra="globals().setdefault('kept', []).append(bytes(2000))")
    row = compare(harness).row("gpt2/encode", "retained-memory")
    assert row["verdict"] == "regressed"
    assert row["head"] - row["base"] == pytest.approx(2585 * 2040, rel=0.05)


def test_other_output_shows_a_short_input_and_is_still_timed(repo, harness, tmp_path):
    (tmp_path / "text").write_text("one two\nthree <b>\nfour\n")
    repo.commit_engine()
    repo.commit_engine(extra="text = text.replace('<b>', '')")
    result = compare(harness, "--corpus", tmp_path / "text")
    found = result.row("gpt2/encode", "output")["difference"]
    assert (result.status, found["input"], found["differing"], found["total"]) == (1, "<b>", 1, 3)
    assert (found["original"], found["corpus"], found["line"]) == ("three <b>", "text", 2)
    assert result.row("gpt2/encode")["ratio"] > 0


def test_output_that_goes_wrong_only_once_cached_is_found(repo, harness):
    repo.commit_engine()
    repo.commit_engine(extra="self.calls = getattr(self, 'calls', 0) + 1; text = text[self.calls > 3000 :]")
    assert compare(harness).row("gpt2/encode", "output")["verdict"] == "output-changed"


def test_random_output_is_not_a_change(repo, harness):
    repo.commit_engine(extra="text += str(os.urandom(1))")
    repo.commit({})
    result = compare(harness)
    assert result.status == 0
    assert "random" in result.json["notes"][0]


@pytest.mark.parametrize(
    ("extra", "shown"),
    [
        ("raise KeyError('planted')", "KeyError: 'planted'"),
        ("raise BaseException('panic')", "panic"),
        ("os.abort()", "signal 6"),
        ("os._exit(0)", "status 0"),
        ("time.sleep(1000)", "hung"),
        ("while True: print('flood' * 1000)", "hung"),
    ],
)
def test_a_head_that_fails_exits_1_and_other_cases_still_run(repo, harness, extra, shown):
    repo.commit_engine()
    repo.commit({"adapter.py": ADAPTER.format(work=1, extra="pass") + "Words.token_to_id = len\n"})
    broken = ADAPTER.format(work=1, extra=extra) + "Words.token_to_id = len\n"
    repo.commit({"adapter.py": broken})
    result = compare(harness, "--filter", "llama3/token-to-id", "--budget", "20s")
    row = result.row("gpt2/encode")
    assert (result.status, row["verdict"]) == (1, "failed")
    assert shown in row["detail"]
    assert result.row("llama3/token-to-id")["ratio"] > 0


def test_failures_that_are_not_heads_fault(repo, harness):
    failing = "if len(text) == 41: raise ValueError"
    repo.commit_engine(extra=failing)
    repo.commit({})
    broken = compare(harness)
    assert (broken.status, broken.row("gpt2/encode")["verdict"]) == (2, "broken")
    repo.commit_engine()
    assert compare(harness).row("gpt2/encode")["verdict"] == "added"


def test_a_lost_operation_fails_and_a_missing_one_is_unsupported(repo, harness):
    repo.commit_engine()
    repo.commit({"adapter.py": ADAPTER.format(work=1, extra="pass") + "del Words.decode\n"})
    result = compare(harness, "--filter", "gpt2/decode", "--filter", "gpt2/encode-batch")
    verdicts = [result.row(f"gpt2/{name}")["verdict"] for name in ("decode", "encode-batch")]
    assert (result.status, verdicts) == (1, ["failed", "unsupported"])


def test_a_budget_that_reaches_nothing_is_no_pass(repo, harness):
    repo.commit_engine()
    repo.commit({})
    result = compare(harness, "--budget", "0.01s")
    assert (result.status, result.row("gpt2/encode")["verdict"]) == (2, "inconclusive")


def test_shards_merge_into_the_rows_of_one_run(repo, harness, tmp_path):
    repo.commit_engine()
    repo.commit_engine(work=3)
    cases = ("--filter", "mixed/code", "--filter", "bert/encode")
    folders = [tmp_path / str(index) for index in (1, 2, 3)]
    for folder in folders:
        compare(harness, *cases, "--shard", f"{folder.name}/3", "--out", folder)

    def rows(result):
        return result.status, sorted(
            (row["name"], row["metric"], row["verdict"]) for row in result.json["cases"]
        )

    assert rows(harness("report", *folders, "--format", "json")) == rows(compare(harness, *cases))
    partial = harness("report", *folders[:2])
    assert partial.status == 2
    assert "3/3 is missing" in partial.err


def test_a_suite_and_an_operation_of_the_projects_own(repo, harness):
    adapter = ADAPTER.format(work=1, extra="pass") + "Words.shout = lambda self, text: text.{}()\n"
    suite = '[cases.shout]\noperation = "shout"\nmodel = "gpt2"\ncorpus = "text.txt"\n'
    files = {"harness.toml": f'suites = ["b/own.toml"]\n{CONFIG}', "b/own.toml": suite, "b/text.txt": "Ab\n"}
    repo.commit(files | {"adapter.py": adapter.format("upper")})
    repo.commit({"adapter.py": adapter.format("lower")})
    found = harness("compare", "HEAD~1", "HEAD", "--format", "json", *LOOSE).row("own/shout", "output")
    assert (found["difference"]["base"], found["difference"]["head"]) == ('"AB"', '"ab"')


def test_a_real_release_whose_stream_panics(harness):
    cases = ("--filter", "llama3-ja/decode-stream-long", "--filter", "bert/decode")
    result = harness(
        "compare", "tokenizers==0.21.1", "tokenizers==0.21.0", *cases, *LOOSE, "--format", "json"
    )
    assert (result.status, result.row("llama3-ja/decode-stream-long")["verdict"]) == (1, "failed")
    assert result.row("bert/decode")["verdict"] == "unchanged"


def test_doctor_reports_what_the_machine_resolves(repo, harness):
    repo.commit_engine()
    (reading,) = harness("doctor", "--format", "json").json["readings"]
    assert reading["name"] == "gpt2/encode"
    assert reading["rounds"] >= 4
    assert reading["spread"] > 0
