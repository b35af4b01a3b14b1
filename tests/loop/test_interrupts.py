"""What is known survives an interrupt, and is never a pass."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from harness.comparison.judge import judge
from harness.pipeline.findings import Announcer
from harness.pipeline.interrupted import mark_interrupted
from harness.runs.model import Case, Outcome, Run, Series, Side

CASES = ("--filter=gpt2/encode", "--filter=bert/decode")
STALLS = """
def stall(*_):
    open({reached!r}, "w").close()
    time.sleep(1000)
Words.decode = stall
"""


@pytest.fixture
def stalling(repo, tmp_path):
    """Starts Python on two commits whose decoding never ends, and returns once it has begun."""
    reached = tmp_path / "reached"

    def start(*arguments, extra="pass"):
        for line in ("pass", extra):
            repo.commit_engine(extra=line, more=STALLS.format(reached=str(reached)))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([sys.executable, *arguments], cwd=repo.path, text=True, **pipes)
        while not reached.exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        return process, psutil.Process(process.pid).children(recursive=True)

    return start


def gone(processes):

    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        if not {p.pid for p in processes} & {
            p.pid for p in psutil.process_iter(["status"]) if p.info["status"] != psutil.STATUS_ZOMBIE
        }:
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_prints_and_stores_and_blames_nobody(stalling, harness, tmp_path, ending):
    words = ("compare", "HEAD~1", "HEAD", *CASES, "--format=json", f"--out={tmp_path / 'run'}")
    process, children = stalling("-m", "harness", *words)
    process.send_signal(ending)
    shown = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, "interrupted" in shown["notes"][0]) == (2, True)
    assert not {row["verdict"] for row in shown["cases"]} & {"failed", "broken", "output-changed"}
    assert harness("report", tmp_path / "run", "--accept=*").status == 2
    assert gone(children)


@pytest.mark.skipif(psutil.cpu_count(logical=False) < 2, reason="one case must run beside the stalled one")
def test_a_finding_is_told_at_once_and_outlives_the_interrupt(stalling):
    words = ("compare", "HEAD~1", "HEAD", *CASES, "--only=output")
    process, _ = stalling("-m", "harness", *words, extra="text = text.lower()")
    assert "gpt2/encode: ids" in next(line for line in process.stderr if "output-changed" in line)
    process.terminate()
    assert "To repeat the flagged case" in process.communicate(timeout=60)[0]
    assert process.returncode == 1


def test_track_stops_and_records_nothing(stalling, repo):
    process, children = stalling("-m", "harness", "track", "HEAD", *CASES)
    process.terminate()
    process.communicate(timeout=60)
    assert (process.returncode, list(repo.path.glob("results/*")), gone(children)) == (130, [], True)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_caller_in_python_is_interrupted_too(stalling, tmp_path, ending):
    script = (
        f"import harness; harness.compare('HEAD~1', filter='bert/decode', out='{tmp_path}/run'); print(1)"
    )
    process, children = stalling("-c", script, extra="0")
    process.send_signal(ending)
    assert (process.communicate(timeout=60)[0], process.returncode) == ("", -ending)
    assert (tmp_path / "run" / "manifest.json").exists() == (ending == signal.SIGINT)
    assert gone(children)


def test_a_second_interrupt_ends_at_once_but_an_echo_does_not():
    script = """
import signal, time
from harness.interface.process import owned
with owned():
    try:
        signal.raise_signal(signal.SIGTERM)
    except KeyboardInterrupt:
        signal.raise_signal(signal.SIGTERM)
        print("went on", flush=True)
        time.sleep(0.5)
        signal.raise_signal(signal.SIGTERM)
    finally:
        print("unwound")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (130, "went on\n")


def test_a_run_that_would_have_passed_does_not():
    series = Series(metric="time", unit="second", values=[[1.0] * 20] * 2)
    case = Case(name="a", outcomes=[Outcome()] * 2, series=[series])
    run = Run(paired=True, sides=[Side(label="v", kind="engine")] * 2, cases=[case], accepted=["*"])
    assert judge(run).exit_status == 0
    mark_interrupted(run)
    assert judge(run).exit_status == 2


def test_findings_are_few_and_hold_no_secret(capsys, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "correct-horse-battery")
    announce = Announcer([])
    for number in range(100):
        log = f"KeyError: correct-horse-battery {number // 2}"
        announce(Case(name=f"case-{number}", outcomes=[Outcome(), Outcome("failed", log)]), [])
    lines = capsys.readouterr().err.splitlines()
    assert (len(lines), lines[1]) == (6, "failed: case-2: KeyError: *** 1")
