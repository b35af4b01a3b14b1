"""Whatever goes wrong, no process is left, no secret is kept, and the next run works."""

import os
import signal
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from small_engine import CONFIG

from harness.system import cache

COMPARE = ("compare", "HEAD", "HEAD", "--filter", "mixed/short-call", "--threshold", "25%")


def marked_processes(marker):
    found = []
    for environ in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if marker.encode() in environ.read_bytes():
                found.append(environ.parent.name)
    return found


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("stage", ["build", "measure"])
def test_ending_the_harness_leaves_nothing_behind(repo, harness, tmp_path, ending, stage):
    stall, reached, scratch = tmp_path / "stall", tmp_path / "reached", tmp_path / "scratch"
    scratch.mkdir()
    stall.touch()
    script = f"if [ -e {stall} ]; then touch {reached}; sleep 1000 & sleep 1000; fi"
    if stage == "build":
        repo.commit_engine(config=f'{CONFIG}build = "{script}"\n')
    else:
        repo.commit_engine(extra=f"os.path.exists({str(stall)!r}) and os.system({script!r})")
    marker = uuid.uuid4().hex
    environments = set((cache.root() / "environments").glob("*/"))
    command = [sys.executable, "-m", "harness", *COMPARE]
    env = os.environ | {"MARKER": marker, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=repo.path, env=env, stderr=subprocess.PIPE, text=True) as process:
        wait_until(reached.exists)
        process.send_signal(ending)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode not in (0, 1)
    wait_until(lambda: not marked_processes(marker) and not list(scratch.glob("harness-*")))
    if ending != signal.SIGKILL:
        new = set((cache.root() / "environments").glob("*/")) - environments
        assert not [
            folder for folder in new if str(stall) in "".join(map(Path.read_text, folder.glob("tree/*.toml")))
        ]
    stall.unlink()
    assert harness(*COMPARE).status == 0


def test_an_engine_that_forks_and_prints_is_measured(repo, harness):
    repo.commit_engine(extra="hasattr(self, 'forked') or (setattr(self, 'forked', 1), os.fork(), print('x'))")
    assert harness(*COMPARE).status == 0


def test_two_comparisons_share_a_cache(repo, harness):
    repo.commit_engine(extra=f"{uuid.uuid4().int}")
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: harness(*COMPARE), range(2)))
    assert [result.status for result in results] == [0, 0]
    assert sum("Building" in result.err for result in results) == 1


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="pins a core")
def test_one_core_is_enough(repo, harness):
    repo.commit_engine()
    assert (
        harness(*COMPARE, preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})).status
        == 0
    )


def test_a_system_that_cannot_pin_still_compares(repo):
    repo.commit_engine()
    script = "import os; vars(os).pop('sched_setaffinity', None); from harness.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, *COMPARE], cwd=repo.path, capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "cannot pin" in done.stdout


def test_secrets_in_a_log_are_not_stored_or_shown(repo, harness, tmp_path):
    repo.commit_engine()
    repo.commit_engine(extra="raise OSError(os.environ['API_TOKEN'], 'https://me:hunter22@example.com')")
    env = os.environ | {"API_TOKEN": "s3cr3t-value", "OTHER": "unrelated-value"}
    result = harness("compare", "HEAD~1", *COMPARE[2:], "--out", tmp_path / "run", env=env)
    everything = result.out + "".join(path.read_text() for path in (tmp_path / "run").iterdir())
    assert (result.status, "OSError" in result.out) == (1, True)
    assert not [secret for secret in ("s3cr3t-value", "hunter22", "unrelated-value") if secret in everything]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))


def fill(folder):
    (folder / "file").write_text("content")


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize("damage", [lambda file: file.write_text("CONTENT"), Path.unlink])
def test_a_damaged_entry_is_rebuilt(damage):
    file = cache.entry("data", "key", fill) / "file"
    time.sleep(0.02)  # past the clock tick of the first write
    damage(file)
    assert (cache.entry("data", "key", fill) / "file").read_text() == "content"


@pytest.mark.usefixtures("own_cache")
def test_an_entry_restored_with_new_times_is_kept():
    os.utime(cache.entry("data", "key", fill) / "file", (1, 1))
    cache.entry("data", "key", lambda folder: pytest.fail("rebuilt"))


@pytest.mark.usefixtures("own_cache")
def test_the_bound_removes_old_entries_but_not_runs_or_those_in_use(monkeypatch):
    old, recent = (cache.entry("environments", key, fill) for key in ("old", "recent"))
    run = cache.entry("runs", "run", fill)
    for folder in (old, run):
        os.utime(f"{folder}.lock", (1, 1))
    cache.trim()
    assert old.exists()
    monkeypatch.setenv("HARNESS_CACHE_GB", "0")
    cache.trim()
    assert [folder.exists() for folder in (old, recent, run)] == [False, True, True]
