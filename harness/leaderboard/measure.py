"""Measuring cases on any number of engines."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from harness.environments.environment import Environment
from harness.leaderboard.entrants import Entrant
from harness.leaderboard.reference import ask_reference
from harness.leaderboard.tasks import EngineMemoryTask, EngineTimingTask
from harness.leaderboard.trial import Contest
from harness.rounds.agenda import Task
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.cores import core_count
from harness.rounds.scheduler import run_tasks
from harness.rounds.visits import by_model, grouped
from harness.runs.model import Case
from harness.settings.thresholds import Thresholds
from harness.workloads.workload import Workload


def measure_engines(
    entrants: Sequence[Entrant],
    reference: Environment,
    workloads: Sequence[Workload],
    thresholds: Thresholds,
    budget: Budget,
) -> tuple[list[Case], list[str]]:
    """The cases, and notes on them."""
    trials = [Contest(workload, [e.outcome for e in entrants], thresholds) for workload in workloads]
    groups = grouped(
        trials, lambda t: (t.workload.is_small or t.workload.model, repr(t.workload.definition.setup))
    )
    engines = [entrant.environment for entrant in entrants]

    def consult(group: list[Contest]) -> None:
        answers = ask_reference(reference, [trial.workload for trial in group], budget)
        for trial, answer in zip(group, answers, strict=True):
            trial.answer = answer

    tasks: list[Task] = []
    for group in by_model(trials):
        tasks.append(EngineTimingTask(group, engines, budget, all_cores=False))
        tasks.append(EngineTimingTask([t for t in group if t.case.threaded], engines, budget, all_cores=True))
    counts = [
        EngineMemoryTask(group, engines, budget, side)
        for group in by_model(trials)
        for side in range(len(engines))
    ]
    with suppress(OutOfTime):
        with ThreadPoolExecutor(core_count()) as pool:
            try:
                list(pool.map(consult, groups))
            except BaseException:
                budget.cancel()  # or an interrupt would wait for the reference to finish
                raise
        run_tasks([*tasks, *counts], budget)
    return [trial.finish() for trial in trials], _notes(trials, counts)


def _notes(trials: list[Contest], counts: list[EngineMemoryTask]) -> list[str]:
    notes = [
        f"{trial.case.name}: no output was checked, because the reference engine gave none. {problem}"
        for trial in trials
        if (problem := trial.answer.problem) and trial.running
    ]
    notes += [problem for count in counts for problem in count.problems]
    if late := dict.fromkeys(t.case.name for count in counts for t in count.trials if count.sides(t)):
        notes.append(f"The budget ended before all memory was counted in {', '.join(late)}. Raise --budget.")
    return notes
