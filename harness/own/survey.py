"""The first run of each side's program: which benchmarks it has, and which of them fail."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from harness.own.program import EARLY_EXIT, Program, ProgramRun
from harness.readers.failures import WHOLE_RUN, hidden_crashes
from harness.rounds.budget import Budget, OutOfTime
from harness.runs.model import TIME, Outcome
from harness.system.redaction import without_environment

_LOST_METRICS = "Head no longer reports this benchmark's time, or any other figure that base does."


class FirstRuns(Struct, eq=False):
    label: str
    programs: Sequence[Program | None]  # None where a side lacks the program
    readings: list[ProgramRun]

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for side in self.readings for name in (*side.found, *side.failed)))

    def outcomes(self, name: str) -> list[Outcome]:
        def outcome(side: ProgramRun) -> Outcome:
            if name in side.failed:
                return Outcome("failed", side.failed[name])
            return Outcome() if name in side.found or name == WHOLE_RUN else Outcome("absent")

        return list(map(outcome, self.readings))

    def flukes(self, names: list[str]) -> list[dict[str, Outcome]]:
        """Each side's failures that did not recur. They are judged as those of later rounds are."""
        return [
            {name: Outcome("failed", side.flukes[name]) for name in names if name in side.flukes}
            for side in self.readings
        ]

    def one_sided_metrics(self) -> set[str]:
        base, head = self.readings[0].found, self.readings[-1].found
        return {
            metric for name in base.keys() & head.keys() for metric in base[name].keys() ^ head[name].keys()
        }

    def selects(self) -> bool:
        return all(program.tool.selects for program in self.programs if program)


def survey(label: str, programs: Sequence[Program | None], budget: Budget) -> FirstRuns:
    readings: list[ProgramRun] = []
    for program in programs:
        # Base shows how long head may take before it counts as hung.
        expected = next((side.seconds for side in readings if side.found and not side.failure), None)
        reading = program.run(None, budget, expected) if program else ProgramRun()
        # Base's failure excuses head, so it gets a second try: here, or later a benchmark at a time.
        if program and reading.failure and not readings and not program.tool.selects:
            reading = program.run(None, budget, expected)
        readings.append(reading)
    base, head = readings[0], readings[-1]
    if programs[-1] and not head.failure:
        head.failure = _silent_crash(programs[-1], base, head, budget)
    known = list(dict.fromkeys(name for side in readings for name in side.found))
    for program, side in zip(programs, readings, strict=True):
        if program and side.failure:
            named, side.failed = side.failed, _culprits(program, side, known, readings, budget)
            side.flukes = {
                name: log
                for name, log in named.items()
                if name not in side.failed and all(name in other.found for other in readings)
            }
            if side.flukes and not side.failed:
                side.failure = ""
                continue
            if side is base and not side.failed:
                side.failure = program.run(None, budget, side.seconds).failure  # it may have been an accident
            if side.failure and not side.failed:
                side.failed = {WHOLE_RUN: side.failure}
    for name in base.found.keys() & head.found.keys():
        shared = base.found[name].keys() & head.found[name].keys()
        if not shared or (TIME in base.found[name] and TIME not in shared):
            head.failed.setdefault(name, _LOST_METRICS)
    return FirstRuns(label, programs, readings)


def _silent_crash(program: Program, base: ProgramRun, head: ProgramRun, budget: Budget) -> str:
    """Head exited with status 0. If it lacks benchmarks, were they removed, or did it stop before them?"""
    lost = base.found.keys() - head.found.keys()
    if not lost:
        return ""
    if program.tool.closing:
        return "" if head.found or program.tool.closing in head.log else f"{head.log}\n{EARLY_EXIT}"
    for old, new in zip(base.results, head.results, strict=False):
        for crash in hidden_crashes(old, new):
            return f"{head.log}\n{without_environment(crash.log)}"
    for name in program.listed(budget):
        # A benchmark that was skipped says so.
        if name in lost and (
            (alone := program.run([name], budget, base.seconds)).found or name not in alone.log
        ):
            return f"{head.log}\nThe program lists '{name}', and exits with status 0 before its result."
    return ""


def _culprits(
    program: Program, side: ProgramRun, known: list[str], readings: list[ProgramRun], budget: Budget
) -> dict[str, str]:
    if program.tool.selects:
        with suppress(OutOfTime):  # it is a failure all the same
            return _failing_alone(program, side, known, readings, budget)
    return {name: side.failure for name in known if name not in side.found} | side.failed


def _failing_alone(
    program: Program, side: ProgramRun, known: list[str], readings: list[ProgramRun], budget: Budget
) -> dict[str, str]:
    """A crash takes the later benchmarks with it, and may follow a result. So each is run alone."""
    expected = min((other.seconds / len(other.found) for other in readings if other.found), default=None)
    # Go lists, and also blames, the parent of a benchmark.
    covered = {*known, *(name.partition("/")[0] for name in known)}
    unseen = [name for name in (*program.listed(budget), *side.failed) if name not in covered]
    failed = {}
    for name in dict.fromkeys(known + unseen):
        alone = program.run([name], budget, expected)
        side.found |= alone.found
        if alone.failure:
            failed[name] = alone.failure
    return failed
