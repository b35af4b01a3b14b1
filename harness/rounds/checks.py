"""Comparing two sides' outputs, on cold caches and on warm ones, and seeing their processes to the end."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from harness.phrases import cause
from harness.rounds import outputs
from harness.rounds.agenda import Stage, Standing
from harness.rounds.manner import find_manner
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial
from harness.rounds.visits import Visits
from harness.runs.model import TIMING_METRICS, Difference, Outcome

_TRAININGS = 4
# Passes of base alone: to see whether it varies at all, and then to find all the inputs on which it does.
_FEW_PASSES, _MORE_PASSES, _MOST_PASSES, _MOST_SECONDS = 3, 12, 200, 30.0
_FEW_INPUTS = 20


class OutputTask(Visits[Trial]):
    """Its processes are never copies, so they run and end as their users' do."""

    stage = Stage.OUTPUT
    forks = False

    def __init__(self, trials: Sequence[Trial], bench: Bench, all_cores: bool = False) -> None:
        super().__init__(trials, bench.environments, bench.budget, all_cores)
        self._bench = bench

    def company(self, trial: Trial) -> object:
        case = trial.workload.definition
        return trial if case.operation == "load" else repr(case.setup)

    def standing(self, trial: Trial) -> list[Standing]:
        return ["open" if trial.healthy and self.all_cores in trial.checks_due else "decided"]

    def visit(self, team: Team, trial: Trial, number: int) -> None:
        workload = trial.workload
        team.prepare(workload)
        for _ in range(2 if workload.definition.cache == "warm" and not workload.definition.training else 1):
            check_outputs(team, trial, self.threads)
        if any(series.metric in TIMING_METRICS for series in trial.case.series):
            trial.adopt(find_manner(team, workload, self._bench.one_engine))

    def dismiss(self, team: Team, visited: list[Trial]) -> None:
        faults = team.end()
        if 0 in faults:
            self._bench.notes.append(f"Base does not exit cleanly. {cause(faults[0].detail)}")
        for trial in visited:
            if faults.keys() == {1}:
                trial.blame(faults, lambda _: Outcome())
            trial.checks_due.discard(self.all_cores)


def check_outputs(team: Team, trial: Trial, threads: int) -> None:
    """One pass over the prepared workload."""
    case, workload = trial.case, trial.workload
    if case.difference:
        return
    base, head = team.outputs()
    if not case.digests:
        case.work, case.work_unit = outputs.work_of(workload, base, team.streamed)
        case.digests = [outputs.digest(base), outputs.digest(head)]
    if workload.definition.training:
        found = _training_difference(team, trial, base, head)
    else:
        found = None if base == head else _difference(trial, base, head, threads)
    case.difference = case.difference or found


def _training_difference(team: Team, trial: Trial, base: list[Any], head: list[Any]) -> Difference | None:
    """Trainers break ties at random, so a difference must last through several trainings."""
    while (found := outputs.training_difference(base, head)) and len(base) < _TRAININGS:
        team.prepare(trial.workload)
        old, new = team.outputs()
        base, head = base + old, head + new
    return found


def _difference(trial: Trial, base: list[Any], head: list[Any], threads: int) -> Difference | None:
    """Only an input on which base is seen to disagree with itself, as BPE with dropout does, is excused."""
    workload, bench = trial.workload, trial.bench
    differing, varying = outputs.differing(workload, base, head), set[int]()
    enough = _FEW_PASSES if len(differing) > _FEW_INPUTS else _MORE_PASSES
    deadline = time.monotonic() + _MOST_SECONDS
    with suppress(Fault), ExitStack() as stack:
        for passes in range(_MOST_PASSES):
            if differing <= varying or (passes >= enough and (not varying or time.monotonic() > deadline)):
                break
            if passes < _MORE_PASSES:  # what follows a hash seed or an address varies only between processes
                stack.close()
                alone = stack.enter_context(Team(bench.environments[:1], bench.budget, threads=threads))
            alone.prepare(workload, afresh=True)
            varying |= outputs.differing(workload, base, alone.outputs()[0])
    if differing & varying:
        bench.notes.append(f"{workload.name}: the inputs on which base's output is random were not compared.")
    return outputs.first_difference(workload, base, head, excused=varying)
