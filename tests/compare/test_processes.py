"""Engines that end badly, start threads, or cannot be copied by a fork."""

import pytest

ABORTS = "import atexit; atexit.register(os.abort)\n"
HANGS = "import threading; threading.Thread(target=time.sleep, args=[999]).start()\n"
# Each of these needs a process of its own.
CASES = ("gpt2/encode", "gpt2/encode-cold", "mixed/code")


@pytest.mark.parametrize(("ending", "shown"), [(ABORTS, "At exit"), (HANGS, "hung at exit")])
def test_a_head_that_ends_badly_fails_even_if_accepted(repo, judge_head, ending, shown):
    repo.commit_engine()
    repo.commit_engine(more=ending)
    result = judge_head("mixed/short-call", only="time", options=["--accept", "*"])
    row = result.row("mixed/short-call")
    assert (result.status, row["verdict"]) == (1, "failed")
    assert shown in row["detail"]


def test_a_bad_end_that_base_has_too_is_a_note(repo, judge_head):
    repo.commit_engine(more=ABORTS)
    repo.commit({})
    result = judge_head("mixed/short-call", only="output")
    assert result.status == 0
    assert "Base does not exit cleanly" in " ".join(result.json["notes"])


SERVED_BY_A_THREAD = """
from concurrent.futures import ThreadPoolExecutor
def load(path):
    words = Words()
    words.pool = ThreadPoolExecutor(1)
    words.pool.submit(int).result()
    return words
"""
OWN_PROCESS = "os.getpid() == home or os.abort()", "home = os.getpid()\n"


@pytest.mark.parametrize(
    ("extra", "more"),
    [("len(text) == 41 and self.pool.submit(int).result(timeout=20)", SERVED_BY_A_THREAD), OWN_PROCESS],
    ids=["starts a thread at load", "dies in a copy"],
)
def test_an_engine_that_cannot_be_copied_is_still_compared(repo, judge_head, extra, more):
    for work in (1, 4):
        repo.commit_engine(work=work, extra=extra, more=more)
    result = judge_head(*CASES)
    assert {(case, "time") for case in CASES} <= result.having("regressed")
    assert all(result.row(case, "allocations")["base"] for case in CASES)


def test_a_head_that_no_longer_survives_a_fork_fails_and_is_told_where(repo, judge_head):
    repo.commit_engine()
    repo.commit_engine(extra=OWN_PROCESS[0], more=OWN_PROCESS[1])
    result = judge_head(*CASES, only="time")
    assert result.status == 1
    assert "forked" in result.row(*min(result.having("failed")))["detail"]
