"""Whoever is killed, nothing is left behind, and the code under test is not blamed."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from small_engine import CONFIG

ENDINGS = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_builds_daemons_and_temporary_files_end_with_the_harness(
    repo, background, wait_until, quick, tmp_path, ending
):
    reached = tmp_path / "reached"
    daemon = f"import os, time; os.setsid(); open({str(reached)!r}, 'w'); time.sleep(1000)"
    repo.write({"daemon.py": daemon})
    build = 'mktemp; python daemon.py & env -i STARTED_BY="$STARTED_BY" sleep 1000'
    repo.commit_engine(config=f"{CONFIG}build = '{build}'\n")
    with background.start("-m", "harness", "compare", "HEAD", "HEAD", *quick) as process:
        wait_until(reached.exists)
        process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode not in (0, 1)
    background.wait_until_nothing_is_left()


def test_a_kill_while_a_wheel_is_built_leaves_nothing(repo, background, wait_until, build, quick, tmp_path):
    reached = tmp_path / "reached"
    backend = f"import time\ndef build_wheel(*_): open({str(reached)!r}, 'x'); time.sleep(1000)"
    system = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    repo.write({"backend.py": backend, "pyproject.toml": system})
    repo.commit_engine()
    with background.start("-m", "harness", "compare", "HEAD", "HEAD", *quick) as process:
        wait_until(reached.exists)
        process.kill()
    background.wait_until_nothing_is_left()
    # The next build is not kept waiting, and gets as far again.
    assert "FileExistsError" in build().failure


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_stalled_fetch_ends_with_the_harness(repo, background, server, quick, ending):
    server.files, server.spoilt, server.fault = {"/lib/info/refs": b"refs"}, "/lib/info/refs", "stall"
    repo.write({".gitmodules": f'[submodule "lib"]\npath = lib\nurl = {server.url}/lib\n'})
    repo.commit_engine()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "pin")
    with background.start("-m", "harness", "compare", "HEAD", "HEAD", *quick) as process:
        assert server.stalled.wait(60)
        process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode not in (0, 1)
    background.wait_until_nothing_is_left()


def test_the_harness_clears_up_itself_if_its_reaper_was_killed(background):
    script = (
        "import psutil; from harness.system import children; children.scratch()\n"
        "(reaper,) = psutil.Process().children(); reaper.kill()\n"
        "print(children.run(['echo', 'works'])); children.start(['sleep', '1000'])"
    )
    assert background.start("-c", script).communicate() == ("works\n", "")
    background.wait_until_nothing_is_left()


@pytest.mark.parametrize("build", ["kill -9 $$", "sh -c 'kill $$' || exit $?"])
def test_a_killed_build_is_not_recorded_as_the_commits_failure(repo, harness, quick, build):
    repo.commit_engine(config=f'{CONFIG}build = "{build}"\n')
    result = harness("track", "HEAD", *quick)
    assert (result.status, "The build was killed" in result.err) == (2, True)
    assert not list(repo.path.glob("results/*"))


def test_a_killed_git_does_not_empty_a_submodule(repo, make_repo, harness, quick, tmp_path):
    library = make_repo("library")
    library.commit({"tok.py": ""})
    repo.git("submodule", "add", "-q", str(library.path), "vendor")
    repo.commit_engine(config=f'{CONFIG}build = "test -e vendor/tok.py"\n')
    repo.git("submodule", "deinit", "-q", "vendor")
    git = tmp_path / "bin" / "git"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\ncase "$*" in *.gitmodules*) kill -9 $$;; esac\nexec {shutil.which("git")} "$@"'
    )
    git.chmod(0o755)
    env = os.environ | {"PATH": f"{git.parent}{os.pathsep}{os.environ['PATH']}"}
    result = harness("track", "HEAD", *quick, env=env)
    assert (result.status, "git config did not finish" in result.err) == (2, True)


def test_progress_that_nobody_reads_is_not_a_finding():
    script = "from harness.system.progress import say; say('one'); say('two')"
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        assert subprocess.run([sys.executable, "-c", script], stderr=closed, env=env).returncode == 0
