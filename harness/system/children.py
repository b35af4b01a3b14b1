"""Child processes that never outlive the harness, however it ends."""

import atexit
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

LOG_TAIL = 16_000
_SECRET_NAME = re.compile(r"TOKEN(?!IZ)|SECRET|PASSW|CREDENTIAL|AUTH(?!OR)|KEY", re.IGNORECASE)
URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]{1,500}@")

# Outlives a killed harness just long enough to end its process groups and remove its scratch folder.
_REAPER = """
import os, shutil, sys
groups = set()
for line in sys.stdin:
    groups ^= {int(line)}
for group in groups:
    try:
        os.killpg(group, 9)
    except OSError:
        pass
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""

_lock = threading.RLock()
_running: set[subprocess.Popen[bytes]] = set()


class CommandFailed(Exception):
    """A child exited with an error, or ran out of time. The message is the end of its output."""


class CommandTimedOut(CommandFailed):
    pass


@cache
def _reaper() -> tuple[subprocess.Popen[bytes], Path]:
    folder = Path(tempfile.mkdtemp(prefix="harness-")).resolve()
    reaper = subprocess.Popen(
        [sys.executable, "-IS", "-c", _REAPER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )
    atexit.register(reaper.communicate)
    return reaper, folder


def scratch() -> Path:
    """A folder that lasts as long as this process."""
    with _lock:
        return _reaper()[1]


def _toggle(child: subprocess.Popen[bytes]) -> None:
    watched = _reaper()[0].stdin
    assert watched is not None
    watched.write(b"%d\n" % child.pid)
    _running.symmetric_difference_update({child})


def start(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """Start a process group, with its standard error and output on one pipe. End it with `stop`."""
    with _lock:
        child = subprocess.Popen(
            command,
            cwd=cwd or scratch(),
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            pass_fds=pass_fds,
            start_new_session=True,
        )
        _toggle(child)
    return child


def _kill(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)


def stop(child: subprocess.Popen[bytes]) -> None:
    with _lock:
        if child not in _running:
            return
        _kill(child)
        _toggle(child)
    child.wait()
    assert child.stdout is not None
    child.stdout.close()


def kill_all() -> None:
    """Kill every child, so that the threads which wait for them return."""
    with _lock:
        for child in _running:
            _kill(child)


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = float("inf"),
    keep: int = LOG_TAIL,
) -> str:
    """Run a command, and return the last `keep` bytes of its output."""
    deadline = time.monotonic() + timeout
    child = start(command, cwd=cwd, env=env)
    assert child.stdout is not None
    output = bytearray()
    try:
        while time.monotonic() < deadline:
            # A forked grandchild can hold the pipe open, so the end of output is not the only sign.
            ended = child.poll() is not None
            if select.select([child.stdout], [], [], 0 if ended else 0.1)[0]:
                if chunk := child.stdout.read(1 << 16):
                    output += chunk
                    del output[:-keep]
                    continue
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.1)
            if child.returncode is not None:
                break
        else:
            raise CommandTimedOut(f"{readable(output)}\nStopped after {timeout:.0f} s.".strip())
    finally:
        stop(child)
    if child.returncode:
        raise CommandFailed(f"{readable(output)}\n{ending(child.returncode)}".strip())
    return readable(output)


def ending(status: int) -> str:
    if status < 0:
        return f"The process was ended by signal {-status} ({signal.strsignal(-status)})."
    return f"The process exited with status {status}."


def readable(output: bytes | bytearray) -> str:
    """A child's output as text, without the secrets that it may have echoed: logs are stored and posted."""
    text = URL_CREDENTIALS.sub("***@", output.decode(errors="replace"))
    for name, value in os.environ.items():
        if len(value) >= 8 and _SECRET_NAME.search(name):
            text = text.replace(value, "***")
    return text.strip()
