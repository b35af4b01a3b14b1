"""Paired rounds of a project's own benchmarks."""

import math
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct, structs

from harness.own.calm import Calm
from harness.own.cores import ALL_CORES, PARALLEL_SPEEDUP, faster_on_all_cores
from harness.own.program import ProgramRun
from harness.own.survey import FirstRuns
from harness.readers.model import Metric
from harness.rounds.agenda import Stage, Standing
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.ledger import Ledger
from harness.rounds.team import fresh_seed
from harness.runs.model import TIME, Outcome
from harness.stats.paired import TIMING

# The most runs, seconds and share of the budget. One failure in 30 shows in 100 runs, 97 times in 100.
_BASE_TRIES, _BASE_TRIES_SECONDS, _BASE_TRIES_SHARE = 100, 30.0, 0.1
_PARALLEL_TRIES = 3
_NO_RESULT = "It gave a result in the first run, and none in a later one."


class RunMethod(Struct, frozen=True, kw_only=True):
    """A way to run some of a program's benchmarks on both sides."""

    survey: FirstRuns
    selects: bool  # False: the program runs whole
    pinned: bool
    seconds: float  # for one side
    calm: Calm
    flags: Sequence[str] = ()

    def run(self, names: list[str], budget: Budget, order: Sequence[int] = (0, 1)) -> list[ProgramRun]:
        seed = fresh_seed()
        readings = [ProgramRun(), ProgramRun()]
        with self.calm.moment(self.pinned):
            for side in order:
                program = self.survey.programs[side]
                assert program is not None
                readings[side] = program.run(
                    names if self.selects else None, budget, self.seconds, seed, self.flags
                )
        return readings

    def value_of(self, metric: Metric) -> float:
        program = self.survey.programs[0]
        assert program is not None
        return program.tool.value_of(metric)

    def culprits(self, names: list[str], side: int, reading: ProgramRun) -> list[str]:
        missing = [name for name in names if name not in reading.found or name in reading.failed]
        if missing:
            # After a crash, the rest get their turn in the next round.
            return missing[:1] if self.selects else missing
        # A whole run that failed from the start has been accounted for.
        known = not self.selects and self.survey.readings[side].failure
        return names if reading.failure and not known else []


class BenchmarkTask:
    """Benchmarks that share a process. In a round, one side runs them, and at once the other."""

    # A benchmark may use a port or a file, so nothing runs beside it.
    exclusive = True
    stage = Stage.TIME
    first_rounds = TIMING.min_rounds
    step = 2

    def __init__(self, method: RunMethod, ledgers: dict[str, Ledger], budget: Budget) -> None:
        self.cost = 2 * method.seconds
        self._budget = budget
        self._method = method
        self._ledgers = self._undecided = ledgers
        self._base_failures: dict[str, Outcome] = {}

    def _metrics(self, ledger: Ledger) -> dict[str, str]:
        """Those of the case that this task measures, each with the tool's name for it."""
        metrics = [series.metric for series in ledger.case.series]
        if ALL_CORES in metrics and not self._method.pinned:
            return {ALL_CORES: TIME}
        return {metric: metric for metric in metrics if metric != ALL_CORES}

    def standings(self) -> list[Standing]:
        found = {name: ledger.standing(list(self._metrics(ledger))) for name, ledger in self._ledgers.items()}
        self._undecided = {name: self._ledgers[name] for name in found if set(found[name]) - {"decided"}}
        return [standing for standings in found.values() for standing in standings]

    def run_round(self, number: int) -> None:
        names = [name for name, ledger in self._undecided.items() if ledger.healthy]
        if not names:
            return
        readings = self._method.run(names, self._budget, order=(number % 2, 1 - number % 2))
        self.blame_readings(names, readings)
        for name in names:
            sides = [reading.found.get(name, {}) for reading in readings]
            values = {
                metric: [self._method.value_of(side[reported]) for side in sides]
                for metric, reported in self._metrics(self._ledgers[name]).items()
                if all(reported in side for side in sides)
            }
            self._ledgers[name].record(number, values)

    def parallel(self) -> list[Ledger]:
        """Its benchmarks that all cores make faster every time, straight after a run on one core."""
        return [
            ledger
            for name, ledger in self._ledgers.items()
            if not self._method.pinned
            and any(self._speeds_up(name, side) for side in faster_on_all_cores(ledger.result()))
        ]

    def _speeds_up(self, name: str, side: int) -> bool:
        def seconds(pinned: bool) -> float:
            method = structs.replace(self._method, pinned=pinned)
            found = method.run([name], self._budget, [side])[side].found.get(name, {})
            return method.value_of(found[TIME]) if TIME in found else math.nan

        with suppress(OutOfTime):
            return all(seconds(True) > PARALLEL_SPEEDUP * seconds(False) for _ in range(_PARALLEL_TRIES))
        return False

    def _failures(self, names: list[str], side: int, reading: ProgramRun) -> dict[str, Outcome]:
        failed = Outcome("failed", reading.failure or f"{_NO_RESULT}\n{reading.log}")
        return dict.fromkeys(self._method.culprits(names, side, reading), failed)

    def blame_readings(self, names: list[str], readings: Sequence[ProgramRun]) -> None:
        self.blame(*(self._failures(names, side, readings[side]) for side in range(2)))

    def blame(self, base: dict[str, Outcome], head: dict[str, Outcome]) -> None:
        self._base_failures |= base
        self._try_base([name for name in head if name not in self._base_failures])
        for name in {*base, *head}:
            faults = {side: failed[name] for side, failed in enumerate((base, head)) if name in failed}
            alone = [self._base_failures.get(name, Outcome()), Outcome()]
            self._ledgers[name].blame(faults, alone.__getitem__)

    def _try_base(self, names: list[str]) -> None:
        """A benchmark that fails now and then, as one with random input may, is often not head's fault."""
        seconds = min(_BASE_TRIES_SECONDS, _BASE_TRIES_SHARE * self._budget.seconds)
        with suppress(OutOfTime):
            for _ in range(min(_BASE_TRIES, int(seconds / self._method.seconds))):
                if names := [name for name in names if name not in self._base_failures]:
                    self._base_failures |= self._failures(
                        names, 0, self._method.run(names, self._budget, [0])[0]
                    )
