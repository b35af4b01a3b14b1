"""The driver's end of one worker process."""

import json
import os
import select
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Self

from msgspec import structs

from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.rounds.budget import Budget
from harness.rounds.limits import excess_memory
from harness.rounds.replies import BadReply, BadTime, Reply
from harness.runs.model import Outcome
from harness.system import children

MAX_REPLY_BYTES = 1_000_000_000
_WATCH_SECONDS = 0.1
_WATCH_SHARE = 0.01  # of the time, at most


class ForeignCode(HarnessError):
    pass


class Worker:
    def __init__(
        self,
        environment: Environment,
        threads: int,
        seed: int,
        prefix: Sequence[str],
        extra: Mapping[str, str],
        parse: Callable[[bytes, str], Reply],
    ) -> None:
        """`prefix` is a command that runs the worker's own, such as a profiler."""
        self.environment = environment
        self.greeting: Reply = {}
        self.origins: list[str] = []  # the files of all the code that it has reported
        self._parse = parse
        self.forks = False  # whether it could, when it last said
        self._copy = 0  # the process that answers in its place
        self._socket, theirs = socket.socketpair()
        counts = ("HARNESS_THREADS", "RAYON_NUM_THREADS", "OMP_NUM_THREADS", "GOMAXPROCS")
        variables = environment.variables() | dict.fromkeys(counts, str(threads)) | dict(extra)
        variables |= {
            "TOKENIZERS_PARALLELISM": str(threads > 1).lower(),
            "HARNESS_FD": str(theirs.fileno()),
            "PYTHONHASHSEED": str(seed),
            "PYTHONUNBUFFERED": "1",
            # The environment lies on the stack, so its length moves the stack.
            "HARNESS_PADDING": "." * (seed % 4096 + 8 - len(str(theirs.fileno()))),
        }
        with theirs:
            self.process = children.start(
                [*prefix, *environment.worker_command()],
                cwd=environment.directory,
                env=variables,
                pass_fds=[theirs.fileno()],
            )
        assert self.process.stdout is not None
        self._output = self.process.stdout
        os.set_blocking(self._output.fileno(), False)
        self.sources = [self._socket.fileno(), self._output.fileno()]  # of replies, and of the log
        self._asked = ""
        self._next_watch = time.monotonic() + _WATCH_SECONDS
        self._log = bytearray()
        self._received = bytearray()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        children.stop(self.process)
        self._socket.close()

    def has(self, extra: str) -> bool:
        return extra in self.greeting.get("extras", ())

    def send(self, request: Reply) -> None:
        self._asked = request["do"]
        # A worker that has died is found out when its answer is read.
        with suppress(OSError):
            self._socket.sendall(json.dumps(request).encode() + b"\n")

    def _drain(self) -> None:
        chunk = self._output.read(1 << 20)
        if chunk == b"":
            self.sources = self.sources[:1]
        self._log += chunk or b""
        del self._log[: -children.LOG_TAIL]

    def failure(self, cause: str) -> Outcome:
        self._drain()
        where = b"In a process that was forked after loading:\n" if self._copy else b""
        return Outcome(
            "failed", children.readable(where + self._log + b"\n" + cause.encode(errors="replace"))
        )

    def take(self, ready: list[int]) -> Reply | Outcome | None:
        if self._output.fileno() in ready:
            self._drain()
        if self._socket.fileno() not in ready:
            return None
        try:
            chunk = self._socket.recv(1 << 20)
        except OSError:
            chunk = b""
        if not chunk:
            return self._ended()
        self._received += chunk
        if len(self._received) > MAX_REPLY_BYTES:
            return self.failure("The worker's answer is over the limit of 1 GB.")
        if not chunk.endswith(b"\n"):
            return None
        line, self._received = self._received, bytearray()
        return self._understand(line)

    def _understand(self, line: bytearray) -> Reply | Outcome:
        try:
            reply = dict(self._parse(bytes(line), self._asked))
        except BadReply as error:
            return structs.replace(self.failure(str(error)), bad_clock=isinstance(error, BadTime))
        if "unsupported" in reply:
            return Outcome(
                "unsupported", children.readable(str(reply["unsupported"]).encode(errors="replace"))
            )
        if "error" in reply:
            return self.failure(str(reply["error"])[-children.LOG_TAIL :])
        if "ended" in reply and (reply["ended"] or self._asked != "leave"):
            return self.failure(children.ending(reply["ended"]))
        self._check_origins(reply.get("origins", ()))
        if self._asked == "hello":
            self.greeting = reply
        elif self._asked in ("fork", "leave"):
            self._copy = reply.get("pid", 0)
        self.forks = bool(reply.get("forks", self.forks))
        return reply

    def hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def bad_exit(self, budget: Budget) -> Outcome | None:
        patience = budget.patience(0.0)
        deadline = time.monotonic() + patience
        while (status := self.process.poll()) is None and time.monotonic() < deadline:
            budget.check()
            self._drain()
            time.sleep(0.002)
        if status is None:
            return self.failure(f"It hung at exit: still running {patience:.0f} s after its last request.")
        return self.failure(f"At exit: {children.ending(status)}") if status else None

    def _check_origins(self, origins: Sequence[str]) -> None:
        self.origins += origins
        own = f"{self.environment.folder}{os.sep}", *self.environment.stand_ins.values()
        for origin in origins:
            if os.path.isabs(origin) and not os.path.normpath(origin).startswith(own):  # noqa: PTH117
                raise ForeignCode(
                    f"The worker of {self.environment.side.label} loaded {origin}, which is not that side's "
                    "own code. Remove whatever adds that place to the path, and let 'install' provide it."
                )

    def _ended(self) -> Outcome:
        deadline = time.monotonic() + 1
        while self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.005)
        status = self.process.returncode
        return self.failure(
            "The worker closed its descriptor." if status is None else children.ending(status)
        )

    def watch(self) -> Outcome | None:
        """Now and then: has it ended, or taken too much memory?"""
        if time.monotonic() < self._next_watch:
            return None
        started = time.thread_time()
        held = excess_memory(self._copy or self.process.pid)
        self._next_watch = time.monotonic() + max(
            _WATCH_SECONDS, (time.thread_time() - started) / _WATCH_SHARE
        )
        if held:
            return self.failure(f"Stopped at {held / 1e9:.1f} GB, over its share of the machine's memory.")
        # A child that it forked may hold the socket open.
        ended = self.process.poll() is not None and not select.select([self._socket], [], [], 0)[0]
        return self._ended() if ended else None


def collect(
    workers: Sequence[Worker], budget: Budget, expected: float | None = None
) -> list[Reply | Outcome]:
    """Each worker's answer to the request that it was sent, or what went wrong instead."""
    started = time.monotonic()
    answers: dict[Worker, Reply | Outcome] = {}
    while waiting := [worker for worker in workers if worker not in answers]:
        sources = [source for worker in waiting for source in worker.sources]
        ready = select.select(sources, [], [], _WATCH_SECONDS)[0]
        now = time.monotonic()
        budget.check()
        for worker in waiting:
            answer = worker.take(ready)
            if not isinstance(answer, Outcome):
                answer = worker.watch() or answer
            if answer is None and now - started > budget.patience(expected):
                answer = _silence(worker, now - started, expected)
            if answer is not None:
                answers[worker] = answer
        if expected is None and any(isinstance(answer, dict) for answer in answers.values()):
            expected = now - started
    return [answers[worker] for worker in workers]


def _silence(worker: Worker, waited: float, expected: float | None) -> Outcome:
    if expected is None:
        # With nothing to compare it to, a hang cannot be told from slow work.
        return Outcome("unreached", f"No answer in {waited:.0f} s. If it is only slow, raise --budget.")
    return worker.failure(f"It hung: no answer in {waited:.0f} s, where {expected:.2g} s was expected.")
