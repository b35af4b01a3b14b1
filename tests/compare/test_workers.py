"""Workers that break the protocol, cannot count memory, or eat it."""

import contextlib
import json
import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.rounds.clocks import calm_wall_seconds, own_seconds
from harness.rounds.replies import BadReply, parse

# It reports its own clocks, so verdicts on it are exact. `twist` may change any reply.
WORKER = """
import json, os, time
kept = []
link = os.fdopen(int(os.environ["HARNESS_FD"]), "r+b", buffering=0)
for line in link:
    request, reply = json.loads(line), {{"protocol": 1}}
    do = request["do"]
    if do == "prepare":
        items = json.load(open(request["items"]))
    elif do == "run":
        seconds = {cost} * (request["stop"] - request["start"]) * request["repeat"]
        reply = {{"cpu": seconds, "wall": seconds}}
    elif do == "outputs":
        reply = {{"outputs": [[len(item)] for item in items]}}
    elif do == "memory":
        reply = {{"allocations": len(items), "bytes-allocated": 8 * len(items)}}
    {twist}
    link.write(json.dumps(reply).encode() + b"\\n")
"""
# Not the last command, so that the worker is the shell's child.
CONFIG = '[engine]\nworker = "python worker.py; true"\n'
COMPARE = ("compare", "HEAD~1", "HEAD", "--filter", "mixed/short-call", "--format", "json")
CRASHES_COUNTING = "assert do != 'memory', 'planted'"
CANNOT_COUNT = "if do == 'memory': reply = {'unsupported': 'no counter'}"


@pytest.fixture
def commit_sides(repo):
    def commit(base="pass", head="pass", slowdown=1):
        for twist, cost in ((base, 1e-4), (head, 1e-4 * slowdown)):
            repo.commit({"harness.toml": CONFIG, "worker.py": WORKER.format(twist=twist, cost=cost)})

    return commit


def verdicts(result):
    return {row["metric"]: row["verdict"] for row in result.json["cases"]}


@pytest.mark.parametrize(
    ("twist", "shown"),
    [
        ("if do == 'run': reply['cpu'] = float('nan')", "$.cpu"),
        ("if do == 'run': reply['waited'] = -1", "$.waited"),
        ("if do == 'run': reply['cpu'] = 0", "no CPU time"),
        ("if do == 'prepare': reply = {'origins': 3}", "$.origins"),
        ("if do == 'hello': reply = {'protocol': 2}", "not protocol 1"),
        ("if do == 'memory': del reply['allocations']", "does not count allocations"),
        (CANNOT_COUNT, "no counter"),
        (CRASHES_COUNTING, "planted"),
    ],
)
def test_a_head_that_stops_giving_what_base_gave_fails(commit_sides, harness, twist, shown):
    commit_sides(head=twist)
    result = harness(*COMPARE)
    assert (result.status, verdicts(result)) == (1, {"time": "failed"})
    assert shown in result.row("mixed/short-call")["detail"]


def test_sides_that_both_give_no_outputs_do_not_pass_for_equal(commit_sides, harness):
    commit_sides(*["if do == 'outputs': reply = {'outputs': []}"] * 2)
    result = harness(*COMPARE)
    assert (result.status, verdicts(result)) == (2, {"time": "broken"})


@pytest.mark.parametrize("twist", [CRASHES_COUNTING, CANNOT_COUNT])
def test_a_base_that_cannot_count_memory_hides_no_slowdown(commit_sides, harness, twist):
    commit_sides(base=twist, slowdown=2)
    result = harness(*COMPARE)
    assert (result.status, verdicts(result)) == (1, {"time": "regressed"})
    assert result.json["notes"]


def test_memory_that_neither_side_could_count_is_no_pass_and_says_why(commit_sides, harness):
    commit_sides(CRASHES_COUNTING, CRASHES_COUNTING)
    result = harness(*COMPARE)
    assert (result.status, verdicts(result)["time"]) == (2, "unchanged")
    assert "planted" in result.row("mixed/short-call", "allocations")["detail"]


@pytest.mark.parametrize(
    "eating",
    [
        "kept = b'x' * 400_000_000; time.sleep(1000)",
        "len(kept) < 10 and kept.append(b'x' * 40_000_000); time.sleep(0.05)",
        "kept = os.fork() or b'x' * 400_000_000; time.sleep(1000)",
    ],
    ids=["at once", "over short turns", "in a child"],
)
def test_a_worker_that_eats_memory_is_stopped(repo, commit_sides, eating):
    commit_sides(head=f"if do != 'hello': {eating}")
    script = (
        "import harness.rounds.limits as limits; limits.memory_limit = lambda: 2e8;"
        "from harness.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *COMPARE], cwd=repo.path, capture_output=True)
    (row,) = json.loads(done.stdout)["cases"]
    assert (done.returncode, row["verdict"]) == (1, "failed")
    assert "over its share of the machine's memory" in row["detail"]


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.just([1])


@settings(derandomize=True, max_examples=300)
@given(st.fixed_dictionaries({"wall": VALUES, "cpu": VALUES}, optional={"waited": VALUES, "queued": VALUES}))
def test_any_times_are_refused_or_can_be_judged(reply):
    with contextlib.suppress(BadReply):
        times = parse(json.dumps(reply).encode(), "run")
        assert all(0 <= seconds < math.inf for seconds in (own_seconds(times), calm_wall_seconds([times])))


@pytest.mark.parametrize("line", [b"", b"[]", b"\xff", b"[" * 100_000, b"{}", b"1" * 5000])
def test_a_line_that_is_no_reply_is_refused(line):
    with pytest.raises(BadReply):
        parse(line, "run")


# docs/protocol.md in 0.1.0. A worker in a strict language refuses any other request or field.
FIRST_PROTOCOL = {
    "hello": [],
    "load": ["model", "setup"],
    "prepare": ["items", "model", "operation"],
    "run": ["busy", "repeat", "start", "stop"],
    "rest": [],
    "outputs": [],
    "memory": ["capture", "keep", "library"],
}


def test_a_worker_that_knows_only_the_first_protocol_is_compared(commit_sides, judge_head):
    strict = f"assert sorted(request.keys() - {{'do'}}) == {FIRST_PROTOCOL}[do], request"
    commit_sides(strict, strict, slowdown=3)
    cases = ("gpt2/encode", "gpt2/encode-batch", "gpt2/encode-cold", "gpt2/decode")
    result = judge_head(*cases)
    assert {(case, "time") for case in cases} <= result.having("regressed")
    assert {(case, "allocations") for case in cases} <= result.having("unchanged")


def test_memory_alone_is_no_pass_where_none_is_counted(commit_sides, judge_head):
    commit_sides(CANNOT_COUNT, CANNOT_COUNT)
    assert judge_head("mixed/short-call", only="memory").status == 2
