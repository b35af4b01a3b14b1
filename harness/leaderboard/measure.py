"""Measuring cases on any number of engines."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from harness.environments.environment import Environment
from harness.leaderboard.contest import Contest
from harness.leaderboard.entrants import Entrant
from harness.leaderboard.heats import Heat
from harness.leaderboard.oracle import ask_reference
from harness.leaderboard.weighing import Weighing
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.cores import core_count
from harness.rounds.scheduler import Task, run_tasks
from harness.rounds.suites import sharing_key
from harness.runs.model import Case
from harness.settings.thresholds import Thresholds
from harness.workloads.inputs import Workload


def measure_engines(
    entrants: Sequence[Entrant],
    reference: Environment,
    workloads: Sequence[Workload],
    thresholds: Thresholds,
    budget: Budget,
) -> tuple[list[Case], list[str]]:
    """The cases, and notes on them."""
    contests = [Contest(workload, [e.outcome for e in entrants], thresholds) for workload in workloads]
    groups = defaultdict[object, list[Contest]](list)
    for contest in contests:
        groups[sharing_key(contest.workload)].append(contest)

    def consult(group: list[Contest]) -> None:
        answers = ask_reference(reference, [contest.workload for contest in group], budget)
        for contest, answer in zip(group, answers, strict=True):
            contest.answer = answer

    tasks: list[Task] = []
    for group in groups.values():
        tasks.append(Heat(group, entrants, budget, all_cores=False))
        if threaded := [contest for contest in group if contest.case.threaded]:
            tasks.append(Heat(threaded, entrants, budget, all_cores=True))
    weighings = [
        Weighing(contest, side, entrant.environment, budget)
        for contest in contests
        for side, entrant in enumerate(entrants)
        if entrant.environment
    ]
    with suppress(OutOfTime):
        with ThreadPoolExecutor(core_count()) as pool:
            try:
                list(pool.map(consult, groups.values()))
            except BaseException:
                budget.cancel()  # or an interrupt would wait for the reference to finish
                raise
        run_tasks([*tasks, *weighings], budget)
    return [contest.finish() for contest in contests], _notes(contests, weighings)


def _notes(contests: list[Contest], weighings: list[Weighing]) -> list[str]:
    notes = [
        f"{contest.case.name}: no output was checked, because the reference engine gave none. {problem}"
        for contest in contests
        if (problem := contest.answer.problem) and contest.running
    ]
    notes += [weighing.problem for weighing in weighings if weighing.problem]
    if late := dict.fromkeys(weighing.contest.case.name for weighing in weighings if weighing.due):
        notes.append(f"The budget ended before all memory was counted in {', '.join(late)}. Raise --budget.")
    return notes
