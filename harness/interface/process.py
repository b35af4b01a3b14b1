"""Measuring takes over a process: its signals, its children, its locks and its temporary folder.

A command has one to give. A caller in Python does not, so its work is done in a new one.
"""

import codecs
import os
import pickle
import selectors
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import TypeVar, cast

from harness.errors import HarnessError

T = TypeVar("T")

# `timeout`, `make` and `uv run` pass on a signal that their whole group gets, so one can arrive twice.
_ECHO_SECONDS = 0.25
_START = (
    "import sys; sys.path += sys.argv[2:]; "
    "from harness.interface.process import serve; serve(int(sys.argv[1]))"
)
_owned = ContextVar("owned", default=False)


@contextmanager
def owned() -> Iterator[None]:
    """This process is the harness's own. A first interrupt is raised, and a second ends it at once."""
    first: list[float] = []

    def interrupt(*_: object) -> None:
        if not first:
            first.append(time.monotonic())
            raise KeyboardInterrupt
        if time.monotonic() - first[0] > _ECHO_SECONDS:
            os._exit(128 + signal.SIGINT)  # the reaper clears up

    # A shell makes its background jobs ignore Ctrl-C.
    heeded = [signal.SIGTERM, *[signal.SIGINT] * (signal.getsignal(signal.SIGINT) != signal.SIG_IGN)]
    usual = {number: signal.signal(number, interrupt) for number in heeded}
    token = _owned.set(True)
    try:
        yield
    finally:
        _owned.reset(token)
        for number, handler in () if first else usual.items():
            signal.signal(number, handler)


@contextmanager
def public_errors() -> Iterator[None]:
    """A caller in Python gets one kind of error, without secrets. A command words its own."""
    try:
        yield
    except Exception as error:
        if _owned.get():
            raise
        from harness.system.redaction import clean

        if isinstance(error, HarnessError):
            message = str(error)
        elif isinstance(error, OSError):
            message = f"{error}. Check that path, and the free space."
        else:
            message = f"{traceback.format_exc()}This is a fault in the harness. Please report it."
        raise HarnessError(*clean([message])) from None


def in_own_process(work: Callable[[], T]) -> T:
    """`work` and its result must pickle. What it prints goes to this process's `sys.stdout` and `stderr`."""
    if _owned.get():
        return work()
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb", buffering=0) as answers:
        with os.fdopen(writing, "wb"):
            child = subprocess.Popen(
                # -P: a file in the working directory must not replace one of our modules.
                [sys.executable, "-P", "-c", _START, str(writing), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[writing],
                start_new_session=True,  # Ctrl-C comes through us alone
            )
        answer = _converse(child, pickle.dumps(work), answers.fileno())
    try:
        result = pickle.loads(answer)
    except (EOFError, pickle.UnpicklingError):
        raise HarnessError(
            f"The process that measures ended early, with status {child.returncode}. Run again."
        ) from None
    if isinstance(result, HarnessError):
        raise result
    return cast(T, result)


def _converse(child: subprocess.Popen[bytes], request: bytes, answers: int) -> bytes:
    assert child.stdin and child.stdout and child.stderr
    answer = bytearray()
    with child, selectors.DefaultSelector() as pipes:
        pipes.register(answers, selectors.EVENT_READ, answer.extend)
        for pipe, name in ((child.stdout, "stdout"), (child.stderr, "stderr")):
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            pipes.register(pipe, selectors.EVENT_READ, partial(_relay, name, decoder))
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(request)
                child.stdin.flush()
            _drain(pipes)
        except KeyboardInterrupt:
            child.terminate()  # it stores what is known
            _drain(pipes)
            raise
        finally:
            if pipes.get_map():
                child.kill()
            child.wait()
    return bytes(answer)


def _drain(pipes: selectors.BaseSelector) -> None:
    while pipes.get_map():
        for pipe, _ in pipes.select():
            if chunk := os.read(pipe.fd, 1 << 16):
                pipe.data(chunk)
            else:
                pipes.unregister(pipe.fileobj)


def _relay(name: str, decoder: codecs.IncrementalDecoder, chunk: bytes) -> None:
    stream = getattr(sys, name)
    encoding = getattr(stream, "encoding", None) or "utf-8"
    text = decoder.decode(chunk).encode(encoding, "backslashreplace").decode(encoding)
    with suppress(BrokenPipeError):
        print(text, end="", file=stream, flush=True)


def serve(answers: int) -> None:
    """The new process's end of `in_own_process`."""
    os.set_inheritable(answers, False)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    work = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_caller, daemon=True).start()
    with suppress(KeyboardInterrupt), os.fdopen(answers, "wb") as pipe:
        try:
            with public_errors(), owned():
                result = work()
        except HarnessError as error:
            result = error
        pickle.dump(result, pipe)


def _end_with_caller() -> None:
    os.read(0, 1)  # nothing more is sent, so this returns when the caller is gone
    os._exit(2)
