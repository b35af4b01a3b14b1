"""Paired rounds of a project's own benchmarks."""

import random
from collections.abc import Sequence

from harness.benchmarks.program import Program, Reading, value_of
from harness.benchmarks.survey import Survey
from harness.rounds.budget import Budget
from harness.rounds.ledger import Ledger, Standing
from harness.runs.model import Outcome

_NO_RESULT = "It gave a result in the first run, and none in a later one."


class BenchmarkTask:
    """Benchmarks that share a process. In a round, one side runs them, and at once the other."""

    # A benchmark may use every core, a port or a file, so nothing runs beside it and it is never pinned.
    exclusive = True
    step = 2

    def __init__(
        self, survey: Survey, ledgers: dict[str, Ledger], budget: Budget, seconds: float, selects: bool
    ) -> None:
        self.cost = 2 * seconds
        self.budget = budget
        self._programs = _both(survey)
        self._ledgers = self._undecided = ledgers
        self._seconds = seconds
        self._selects = selects
        # A whole run that failed from the start has been accounted for, and will fail again.
        self._excused = [bool(side.failure) and not selects for side in survey.readings]
        self._base_failed_before = False

    def standings(self) -> list[Standing]:
        found = {
            name: ledger.standing([series.metric for series in ledger.case.series])
            for name, ledger in self._ledgers.items()
        }
        self._undecided = {name: self._ledgers[name] for name in found if set(found[name]) - {"decided"}}
        return [standing for standings in found.values() for standing in standings]

    def run_round(self, number: int) -> None:
        names = [name for name, ledger in self._undecided.items() if ledger.healthy]
        if not names:
            return
        seed = random.randrange(10**8, 10**9)
        readings = [Reading(), Reading()]
        for side in (number % 2, 1 - number % 2):
            chosen = names if self._selects else None
            readings[side] = self._programs[side].run(chosen, self.budget, self._seconds, seed)
        self._blame(names, readings)
        for name in names:
            ledger = self._ledgers[name]
            sides = [reading.found.get(name, {}) for reading in readings]
            shared = [s.metric for s in ledger.case.series if all(s.metric in side for side in sides)]
            ledger.record(number, {metric: [value_of(side[metric]) for side in sides] for metric in shared})

    def _blame(self, names: list[str], readings: Sequence[Reading]) -> None:
        base, head = (self._culprits(names, side, readings[side]) for side in range(2))
        # Base's failure excuses head from the comparison, so it must be more than an accident.
        if base and not self._base_failed_before:
            self._base_failed_before = True
            base, head = [], [name for name in head if name not in base]
        for name in {*base, *head}:
            self._ledgers[name].case.outcomes = [
                Outcome("failed", side.failure or f"{_NO_RESULT}\n{side.log}")
                if name in blamed
                else Outcome()
                for side, blamed in zip(readings, (base, head), strict=True)
            ]

    def _culprits(self, names: list[str], side: int, reading: Reading) -> list[str]:
        missing = [name for name in names if name not in reading.found or name in reading.failed]
        if missing:
            # After a crash, the rest get their turn in the next round.
            return missing[:1] if self._selects else missing
        return names if reading.failure and not self._excused[side] else []


def _both(survey: Survey) -> list[Program]:
    programs = [program for program in survey.programs if program]
    assert len(programs) == 2
    return programs


def plan_tasks(survey: Survey, ledgers: dict[str, Ledger], budget: Budget) -> list[BenchmarkTask]:
    """A task for each group that runs apart on both sides, and one of whole runs for what is left."""
    whole = max(side.seconds for side in survey.readings)
    tasks = []
    left = dict(ledgers)
    if ledgers and survey.selects():
        everything = {name for name in survey.names() if all(name in side.found for side in survey.readings)}
        for names in _groups(survey, list(ledgers), budget):
            trials = [program.run(names, budget, whole) for program in _both(survey)]
            works = all(not trial.failure and trial.found.keys() >= set(names) for trial in trials)
            if works and everything > set(names) and trials[0].found.keys() >= everything:
                break  # the selection does not reach the tool
            if works:
                group = {name: left.pop(name) for name in names}
                seconds = sum(trial.seconds for trial in trials) / 2
                tasks.append(BenchmarkTask(survey, group, budget, seconds, selects=True))
    if left:
        tasks.append(BenchmarkTask(survey, left, budget, whole, selects=False))
    return tasks


def _groups(survey: Survey, names: list[str], budget: Budget) -> list[list[str]]:
    """One benchmark each, unless starting the program costs several times what a benchmark does."""
    size = 1
    base = survey.readings[0]
    if len(names) > 1 and not base.failure:
        start_up = _both(survey)[0].run([], budget, base.seconds).seconds
        each = max(base.seconds - start_up, 1e-3) / len(base.found)
        size = max(1, int(start_up / each))
    return [names[start : start + size] for start in range(0, len(names), size)]
