"""Spending the budget: waves of rounds, for whatever is still undecided."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from time import monotonic
from typing import Protocol

from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.cores import free_lane, lane_count, pinned_lanes
from harness.rounds.ledger import Standing
from harness.stats.paired import TIMING
from harness.system import children
from harness.system.progress import bar

_BRIEF_SECONDS = 3.0
_MOST_STEPS = 4


class Task(Protocol):
    """Measurements that share their rounds."""

    exclusive: bool  # needs every core
    step: int  # rounds in one wave
    cost: float  # seconds a round: a guess at first

    def standings(self) -> list[Standing]:
        """Look at the rounds so far, and give each row's standing."""

    def run_round(self, number: int) -> float | None:
        """Returns the seconds, if any, that went on work which later rounds do not repeat."""


def run_tasks(tasks: Sequence[Task], budget: Budget, meanwhile: Callable[[], None] = lambda: None) -> None:
    """`meanwhile` is called once, while the first rounds run."""
    rounds = dict.fromkeys(tasks, 0)
    chores = [meanwhile]
    with bar("Measuring") as advance, pinned_lanes() as lanes, free_lane() as whole_machine:

        def run_round(task: Task, number: int) -> None:
            with suppress(OutOfTime):
                budget.check()
                started = monotonic()
                once = task.run_round(number) or 0.0
                task.cost = monotonic() - started - once

        def run_wave(wave: list[Task], executor: Executor) -> None:
            # The longest go first, so that the lanes end together.
            wave.sort(key=lambda task: -task.cost)
            counts = _round_counts(wave, rounds)
            jobs = [
                executor.submit(run_round, t, rounds[t] + step) for t in wave for step in range(counts[t])
            ]
            while jobs and chores:
                chores.pop()()
            for job in jobs:
                job.result()
            rounds.update((task, rounds[task] + counts[task]) for task in wave)

        try:
            while budget.left() > 0:
                for task in tasks:
                    task.standings()  # a finding in one task can decide a row in an earlier one
                standings = {task: task.standings() for task in tasks}
                rows = [standing for found in standings.values() for standing in found]
                advance(rows.count("decided"), len(rows))
                if not (wave := next_wave(standings, rounds, budget)):
                    break
                run_wave([task for task in wave if not task.exclusive], lanes)
                run_wave([task for task in wave if task.exclusive], whole_machine)
        except BaseException:
            budget.cancel()
            children.kill_all()
            raise
    while chores:
        chores.pop()()


def _round_counts(wave: list[Task], rounds: dict[Task, int]) -> dict[Task, int]:
    dearest = max((task.cost for task in wave), default=0.0)
    brief = sum(task.step * task.cost for task in wave) < _BRIEF_SECONDS

    def count(task: Task) -> int:
        if task.step != 2:
            return task.step
        if rounds[task] < TIMING.min_rounds:
            # A brief first wave runs all that a verdict needs, so that no lane stands idle in between.
            return TIMING.min_rounds if brief and not (task.exclusive or rounds[task]) else task.step
        # Cheap rounds are the noisy ones. They must not each wait for a round of the dearest task.
        return task.step * max(1, min(int(dearest / task.cost / 2), rounds[task] // 2, _MOST_STEPS))

    return {task: count(task) for task in wave}


def next_wave(standings: dict[Task, list[Standing]], rounds: dict[Task, int], budget: Budget) -> list[Task]:
    undecided = [task for task, found in standings.items() if set(found) - {"decided"}]
    if not any(rounds.values()):
        return undecided
    wave: list[Task] = []
    planned = 0.0

    def open_rows(task: Task) -> int:
        return len(standings[task]) - standings[task].count("decided")

    def urgency(task: Task) -> tuple[bool, bool, float]:
        return (
            "suspect" not in standings[task],
            rounds[task] >= TIMING.min_rounds,
            task.cost / open_rows(task),
        )

    # A suspect timing may need many more rounds, so the others may take only a part of what is left.
    crowded = any(task.step == 2 and "suspect" in standings[task] for task in undecided)
    spare = budget.spare() / (3 if crowded else 1)
    for task in sorted(undecided, key=urgency):
        seconds = task.step * task.cost / (1 if task.exclusive else lane_count())
        # A pinned round goes case by case, and stops by itself when no time is spare.
        divisible = task.step == 2 and not task.exclusive and not crowded
        least = seconds / open_rows(task) if divisible else seconds
        if "suspect" in standings[task] or planned + least <= spare:
            wave.append(task)
            planned += seconds
    return wave
