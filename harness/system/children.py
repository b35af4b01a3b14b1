"""Child processes that never outlive the harness, however it ends."""

import atexit
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from harness.system import reaper
from harness.system.redaction import without_environment

LOG_TAIL = 16_000

_lock = threading.RLock()
_running: set[subprocess.Popen[bytes]] = set()


class CommandFailed(Exception):
    """A child exited with an error, or ran out of time. The message is the end of its output."""

    def __init__(self, log: str, status: int | None = None) -> None:
        super().__init__(log)
        self.status = status  # negative for a signal


class CommandTimedOut(CommandFailed):
    pass


@cache
def _reaper() -> tuple[subprocess.Popen[bytes], Path]:
    folder = Path(tempfile.mkdtemp(prefix="harness-")).resolve()
    process = subprocess.Popen(
        [sys.executable, "-P", reaper.__file__],
        env={**os.environ, reaper.MARKER: str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )

    @atexit.register
    def finish() -> None:
        process.communicate()
        if process.returncode:  # it was killed itself
            reaper.reap([child.pid for child in _running], str(folder))

    return process, folder


def scratch() -> Path:
    """A folder that lasts as long as this process."""
    with _lock:
        return _reaper()[1]


@contextmanager
def in_scratch() -> Iterator[None]:
    """Meanwhile, a library's temporary files go where even SIGKILL does not leave them behind."""
    usual, tempfile.tempdir = tempfile.tempdir, str(scratch())
    try:
        yield
    finally:
        tempfile.tempdir = usual


def _toggle(child: subprocess.Popen[bytes]) -> None:
    watched = _reaper()[0].stdin
    assert watched is not None
    with suppress(BrokenPipeError):
        watched.write(b"%d\n" % child.pid)
    _running.symmetric_difference_update({child})


def _spawn(
    command: Sequence[str | Path], env: Mapping[str, str] | None, **options: Any
) -> subprocess.Popen[bytes]:
    variables = {**(os.environ if env is None else env), reaper.MARKER: str(scratch())}
    # A child that is killed cannot remove its temporary files. A folder that the caller chose stands.
    if variables.get("TMPDIR") == os.environ.get("TMPDIR"):
        variables["TMPDIR"] = str(scratch())
    with _lock:
        child = subprocess.Popen(
            command, env=variables, stdout=subprocess.PIPE, bufsize=0, start_new_session=True, **options
        )
        _toggle(child)
    return child


def start(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """Start a process group, with its standard error and output on one pipe. End it with `stop`."""
    return _spawn(
        command,
        env,
        cwd=cwd or scratch(),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        pass_fds=pass_fds,
    )


def stop(child: subprocess.Popen[bytes]) -> None:
    with _lock:
        if child not in _running:
            return
        reaper.kill_group(child.pid)
        _toggle(child)
    with child:  # closes its pipes, and waits
        pass


def kill_all() -> None:
    """Kill every child, so that the threads which wait for them return."""
    with _lock:
        for child in _running:
            reaper.kill_group(child.pid)


def exchange(
    command: Sequence[str | Path], stdin: bytes, env: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    """Run a command whose output is data: all of it, as it is, and apart from its errors."""
    child = _spawn(command, env, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        output, errors = child.communicate(stdin)
    finally:
        stop(child)
    return subprocess.CompletedProcess(command, child.returncode, output, errors)


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = float("inf"),
    keep: int = LOG_TAIL,
) -> str:
    """Run a command, and return the last `keep` bytes of its output, which may hold secrets."""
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
            raise CommandTimedOut(f"{_text(output, keep)}\nStopped after {timeout:.0f} s.".strip())
    finally:
        stop(child)
    if child.returncode:
        raise CommandFailed(f"{_text(output, keep)}\n{ending(child.returncode)}".strip(), child.returncode)
    return _text(output, keep)


def ending(status: int) -> str:
    if status < 0:
        return f"The process was ended by signal {-status} ({signal.strsignal(-status)})."
    return f"The process exited with status {status}."


def readable(output: bytes | bytearray) -> str:
    """A log that is fit to be stored and shown."""
    return without_environment(_text(output, LOG_TAIL))


def _text(output: bytes | bytearray, keep: int) -> str:
    if len(output) >= keep:
        # The cut may have gone through a secret, whose rest would not be recognised.
        output = output.split(maxsplit=1)[-1] if output.strip() else b""
    return output.decode(errors="replace").strip()
