"""The measuring loop: it keeps every lane busy with the rounds that the agenda asks for."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from time import monotonic

from harness.rounds.agenda import Agenda, Task
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.cores import free_lane, lane_count, pinned_lanes
from harness.system import children
from harness.system.progress import bar


def run_tasks(tasks: Sequence[Task], budget: Budget, meanwhile: Callable[[], None] = lambda: None) -> None:
    """`meanwhile` is called once, while the first rounds run."""
    agenda = Agenda(tasks, lane_count(), budget)
    running: dict[Future[float], Task] = {}
    chores = [meanwhile]
    with bar("Measuring") as advance, pinned_lanes() as lanes, free_lane() as whole_machine:
        try:
            while True:
                for task in tasks:
                    task.standings()  # a finding in one task can decide a row in an earlier one
                standings = {task: task.standings() for task in tasks}
                rows = [standing for found in standings.values() for standing in found]
                advance(rows.count("decided"), len(rows))
                for task, number in agenda.start(standings):
                    executor = whole_machine if task.exclusive else lanes
                    running[executor.submit(_timed_round, task, number)] = task
                while chores:
                    chores.pop()()
                if not running:
                    break
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    agenda.finish(running.pop(done), done.result())
        except BaseException:
            budget.cancel()
            children.kill_all()
            raise


def _timed_round(task: Task, number: int) -> float:
    started = monotonic()
    with suppress(OutOfTime):
        task.run_round(number)
    return monotonic() - started
