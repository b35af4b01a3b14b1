"""Memory rounds: one untimed pass over a case's input, straight after loading."""

import uuid
from collections.abc import Sequence

from harness.rounds.ledger import Standing
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial
from harness.runs.model import ALLOCATIONS, BYTES_ALLOCATED, MEMORY_UNITS, Outcome
from harness.system import children
from harness.workloads.inputs import Workload

MEMORY_METRICS = list(MEMORY_UNITS)


def count_memory(team: Team, workload: Workload, libraries: Sequence[str]) -> dict[str, list[float]]:
    """Each metric that every side reports, for the workload that was prepared last."""
    request = {"do": "memory", "keep": workload.definition.operation == "load"}
    replies = team.ask(
        {
            side: request
            | {"library": libraries[side], "capture": str(children.scratch() / uuid.uuid4().hex)}
            for side in team.order
        }
    )
    calls = dict.fromkeys((BYTES_ALLOCATED, ALLOCATIONS), workload.count)
    return {
        metric: [reply[metric] / calls.get(metric, 1) for reply in replies]
        for metric in MEMORY_METRICS
        if all(isinstance(reply.get(metric), int | float) for reply in replies)
    }


class MemoryTask:
    exclusive = False
    step = 1

    def __init__(self, trial: Trial, bench: Bench, cost: float, libraries: Sequence[str]) -> None:
        self.cost = cost
        self._trial = trial
        self._bench = bench
        self._libraries = libraries
        self._abandoned = False

    def standings(self) -> list[Standing]:
        return [] if self._abandoned else self._trial.standing(MEMORY_METRICS, balanced=False)

    def run_round(self, number: int) -> None:
        trial = self._trial
        if not trial.healthy:
            return
        prepared = False
        try:
            with self._bench.team(number) as team:
                team.prepare(trial.workload)
                prepared = True
                counted = count_memory(team, trial.workload, self._libraries)
        except Fault as fault:
            base, head = (fault.outcomes.get(side, Outcome()).state for side in range(2))
            one_engine = len({environment.side.engine for environment in self._bench.environments}) == 1
            if prepared and base == "unsupported" and head == "failed":
                trial.blame(Fault({1: fault.outcomes[1]}), 1)
                return
            if prepared and (base == "unsupported" or (head == "unsupported" and not one_engine)):
                counted = {}
            elif prepared and "ok" not in (base, head):
                # The timings still stand. These rows stay empty, which is never a pass.
                self._abandoned = True
                cause = fault.outcomes[1].detail.rpartition("\n")[2]
                self._bench.notes.append(f"{trial.case.name}: counting memory failed on both sides. {cause}")
                return
            else:
                trial.blame(fault, 1)
                return
        if missing := [metric for metric in MEMORY_METRICS if metric not in counted]:
            self._bench.notes.append(f"Not counted on both sides, and so not compared: {', '.join(missing)}.")
        trial.record(number, counted)
        trial.case.series = [
            s for s in trial.case.series if s.metric in counted or s.metric not in MEMORY_UNITS
        ]
