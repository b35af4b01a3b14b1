"""Memory rounds: one untimed pass over a case's input, straight after loading."""

import uuid
from collections.abc import Collection

from harness.phrases import cause
from harness.rounds.ledger import Standing
from harness.rounds.planning import estimated_cost
from harness.rounds.replies import Reply
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial
from harness.runs.model import MEMORY_METRICS, PER_OPERATION, Outcome
from harness.system import children
from harness.workloads.inputs import Workload


def trace_pass(team: Team, workload: Workload, request: Reply) -> list[Reply]:
    """One pass under memray, over the workload that was prepared last."""
    request = request | {"keep": workload.definition.operation == "load"}
    places = [
        {"library": worker.environment.memray(), "capture": str(children.scratch() / uuid.uuid4().hex)}
        for worker in team.workers
    ]
    return team.ask({side: request | places[side] for side in team.order})


def count_memory(team: Team, workload: Workload) -> list[dict[str, float]]:
    """For each side, the metrics that its worker counts."""
    calls = dict.fromkeys(PER_OPERATION, workload.count)
    return [
        {metric: total / calls.get(metric, 1) for metric, total in reply.items()}
        for reply in trace_pass(team, workload, {"do": "memory"})
    ]


class MemoryTask:
    """Whatever goes wrong in counting memory on base, the case's timings still stand."""

    exclusive = False
    step = 1

    def __init__(self, trial: Trial, bench: Bench) -> None:
        self.cost = 2 * estimated_cost(trial.workload)
        self._trial = trial
        self._bench = bench
        self._one_engine = len({environment.side.engine for environment in bench.environments}) == 1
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
                base, head = count_memory(team, trial.workload)
        except Fault as fault:
            if prepared:
                self._counting_failed(fault)
            else:
                trial.blame(fault)
            return
        if self._one_engine and (lost := base.keys() - head.keys()):
            trial.blame(Fault({1: Outcome("unsupported", f"It does not count {', '.join(sorted(lost))}.")}))
            return
        counted = {metric: [base[metric], head[metric]] for metric in base.keys() & head.keys()}
        trial.record(number, counted)
        self._keep_only(counted)

    def _counting_failed(self, fault: Fault) -> None:
        base, head = (fault.outcomes.get(side, Outcome()) for side in range(2))
        lost = self._one_engine and (base.state, head.state) == ("ok", "unsupported")
        if lost or (head.broke and not base.broke):
            self._trial.blame(Fault({1: head}))
        elif head.broke:
            self._abandoned = True  # its rows stay empty, which is never a pass
            for series in self._trial.case.series:
                if series.metric in MEMORY_METRICS:
                    series.problem = f"Counting memory failed on both sides.\n{head.detail}"
        elif not base.broke:
            self._keep_only(())
        elif not self._trial.gives_base_another_try():
            self._keep_only(
                (), f"{self._trial.case.name}: counting base's memory failed. {cause(base.detail)}"
            )

    def _keep_only(self, counted: Collection[str], reason: str = "") -> None:
        case = self._trial.case
        if left_out := [metric for metric in MEMORY_METRICS if metric not in counted]:
            case.series = [series for series in case.series if series.metric not in left_out]
            self._bench.notes.append(
                reason or f"Not counted on both sides, and so not compared: {', '.join(left_out)}."
            )
