"""Sampling a program of which only its command is known."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.explain.profilers.native import PRELOADED, TRACED
from harness.explain.profilers.node import NODE
from harness.explain.profilers.profiler import Profiler, RawStack, Unprofiled
from harness.explain.profilers.pyspy import PY_SPY
from harness.explain.stacks import WAITING
from harness.explain.watch import ProcessWatch
from harness.own.launch import Launch
from harness.system import children

Attach = Callable[[Launch], Launch]
# Runs the program for about so many seconds. It calls the last argument when its set-up is over, and returns
# its log and the time at which the work ended. It raises Unprofiled if the program fails.
Run = Callable[[Attach, float, Callable[[], None]], tuple[str, float]]

_REFUSED = re.compile(r"Operation not permitted|Permission denied|requires root", re.I)
_INTERPRETERS = {r"python[\d.]*t?": PY_SPY, "node(js)?": NODE}
_FOREIGN = re.compile(r"java|dotnet|ruby[\d.]*|perl[\d.]*|php[\d.]*|pypy.*|bun|deno|julia|lua.*")


@contextmanager
def empty_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=children.scratch()) as folder:
        yield Path(folder)


def no_profile(log: str, problem: str) -> Unprofiled:
    """Tracing is blamed only if the system refused something."""
    remedy = "Find the commit with `harness bisect`, or use the language's own profiler."
    if _REFUSED.search(log):
        remedy = (
            "The profiler must be allowed to trace its child: a container needs SYS_PTRACE, and macOS root."
        )
    return Unprofiled(f"{log}\n{problem} {remedy}".strip())


class ProfiledProgram:
    """One side's program. Without `profilers`, a first run shows which it needs."""

    def __init__(self, run: Run, profilers: Sequence[Profiler] = ()) -> None:
        self._run = run
        self._profilers = profilers

    def sample(self, seconds: float) -> list[RawStack]:
        if not self._profilers:
            with ProcessWatch() as watch:
                self._run(lambda launch: launch, 0.0, watch.restart)
            self._profilers = _suited_to(watch.busiest())
        problems = []
        for profiler in self._profilers:
            try:
                stacks = self._record(profiler, seconds)
            except Unprofiled as problem:
                problems.append(str(problem))
            else:
                self._profilers = [profiler]
                return stacks
        raise Unprofiled("\n".join(dict.fromkeys(problems)))

    def _record(self, profiler: Profiler, seconds: float) -> list[RawStack]:
        stacks: list[RawStack] = []
        deadline = time.monotonic() + seconds
        while True:
            log, found = self._once(profiler, seconds)
            stacks += found
            if time.monotonic() > deadline - seconds / 3:
                break
        if not stacks:
            raise no_profile(log, "The profiler took no sample. The program may end too soon.")
        return stacks

    def _once(self, profiler: Profiler, seconds: float) -> tuple[str, list[RawStack]]:
        started = 0.0

        def begin() -> None:
            nonlocal started
            started = time.time()
            watch.restart()

        with empty_folder() as folder:
            with ProcessWatch() as watch:
                log, ended = self._run(lambda launch: profiler.attach(launch, folder), seconds, begin)
            stacks = [stack for stack, at in profiler.read(folder) if at is None or started <= at <= ended]
        # Left out, a new sleep would pass for a gain in every function.
        waiting = 0.0 if profiler.sees_waiting else watch.waiting()
        return log, stacks + [WAITING] * round(len(stacks) * waiting / (1 - waiting))


def _suited_to(program: Path | None) -> list[Profiler]:
    if program is None or not program.is_file():
        return [PRELOADED, TRACED]
    for pattern, profiler in _INTERPRETERS.items():
        if re.fullmatch(pattern, program.name, re.I):
            return [profiler]
    if _FOREIGN.fullmatch(program.name):
        raise no_profile("", f"The work is done in {program.name}, whose functions the harness cannot see.")
    content = program.read_bytes()
    closed = b"\xff Go buildinf:" in content or b"/ld-" not in content[:4096]
    return [TRACED] if closed else [PRELOADED, TRACED]
