"""What to run next, and when to stop. Nothing here starts a process or reads a clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Protocol

from harness.rounds.budget import Budget

Standing = Literal["decided", "open", "suspect"]

MOST_ROUNDS = 500  # without a budget
# A suspect goes first, but one that will not settle must not starve the rest.
_URGENT_ROUNDS = 24


class Stage(IntEnum):
    """The order in which first rounds are run when time may not be enough for all."""

    OUTPUT = 0
    TIME = 1
    MEMORY = 2
    DETAIL = 3  # adds nothing to the verdict


class Task(Protocol):
    """Measurements that share their rounds."""

    stage: Stage
    exclusive: bool  # needs every core
    first_rounds: int  # before any verdict
    step: int  # rounds between two looks
    cost: float  # seconds a round: a guess at first

    def standings(self) -> list[Standing]:
        """Look at the rounds so far, and give each row's standing."""

    def run_round(self, number: int) -> None: ...


@dataclass
class _Progress:
    started: int = 0
    finished: int = 0


class Agenda:
    def __init__(self, tasks: Sequence[Task], lanes: int, budget: Budget) -> None:
        self._progress = {task: _Progress() for task in tasks}
        self._lanes = lanes
        self._budget = budget
        self._running: list[Task] = []

    def start(self, standings: Mapping[Task, Sequence[Standing]]) -> list[tuple[Task, int]]:
        """The rounds to start now. If there are none, and none is running, the measuring is over."""
        undecided = {task: found for task, found in standings.items() if set(found) - {"decided"}}
        if all(self._progress[task].finished >= task.first_rounds for task in undecided):
            self._budget.swept()
        rounds = []
        while self._budget.left() > 0 and self._has_room():
            ranks = {task: rank for task in undecided if (rank := self._rank(task, undecided[task]))}
            best = min(ranks, key=ranks.__getitem__, default=None)
            # The lanes run empty for an exclusive round.
            if best is None or (best.exclusive and self._running):
                break
            rounds.append((best, self._progress[best].started))
            self._progress[best].started += 1
            self._running.append(best)
        return rounds

    def finish(self, task: Task, seconds: float) -> None:
        self._running.remove(task)
        self._progress[task].finished += 1
        task.cost = seconds

    def _has_room(self) -> bool:
        return len(self._running) < self._lanes and not any(task.exclusive for task in self._running)

    def _rank(self, task: Task, standings: Sequence[Standing]) -> tuple[float, ...] | None:
        """Lower goes first. None if the task is to have no round now."""
        started, finished = self._progress[task].started, self._progress[task].finished
        hurried = self._budget.hard
        # A lane that would stand idle runs ahead of the next look, for a task that has needed several.
        ahead = started >= max(task.first_rounds, finished - finished % task.step + task.step)
        if ahead and (task.step == 1 or finished < task.first_rounds or started >= 2 * finished):
            return None
        if started >= MOST_ROUNDS and not hurried:
            return None
        return (
            ahead,
            task.stage == Stage.DETAIL,
            not ("suspect" in standings and started < _URGENT_ROUNDS),
            # No task doubles its rounds before the others have, so the lanes seldom have to run empty.
            (started // task.first_rounds).bit_length(),
            task.stage if hurried else 0,
            task.exclusive,
            started // task.step if hurried or task.exclusive else 0,
            -task.cost,  # the longest first, so that the lanes end together
        )
