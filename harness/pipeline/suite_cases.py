"""Measuring the suites' cases, as one part of a comparison."""

import time
from collections.abc import Collection, Sequence

from harness.environments.environment import Environment
from harness.pipeline.request import Request
from harness.rounds.budget import Budget
from harness.rounds.cores import pinnable_cores
from harness.rounds.planning import estimated_cost, metrics_of, wanted_of
from harness.rounds.suites import measure_suites
from harness.runs.machine import describe_machine
from harness.runs.model import LEAK_METRICS, MEMORY_UNITS, Run
from harness.runs.shards import shard_of
from harness.workloads.inputs import input_notes


class SuiteCases:
    def __init__(
        self, environments: Sequence[Environment], request: Request, metrics: Collection[str]
    ) -> None:
        self._environments, self._request, self._metrics = environments, request, metrics
        started = time.process_time()
        self._workloads = wanted_of(request.workloads(), metrics)
        reading = time.process_time() - started if request.corpus else 0.0
        for environment in environments if set(metrics) & set(MEMORY_UNITS) else ():
            environment.memray()
        self.spent = reading
        counted = set(metrics) - set(LEAK_METRICS)
        self.rows = sum(len(metrics_of(workload, counted)) for workload in self._workloads)

    def identity(self) -> object:
        return {workload.name: workload.hash for workload in self._workloads}, sorted(self._metrics)

    def measure(self, run: Run, budget: Budget, part: tuple[int, int] | None) -> None:
        workloads = self._workloads
        run.notes += input_notes(workloads)
        if not pinnable_cores():
            run.notes.append("This system cannot pin a core, so verdicts take longer.")
        if part:
            chosen = shard_of({workload.name: estimated_cost(workload) for workload in workloads}, *part)
            workloads = [workload for workload in workloads if workload.name in chosen]

        def meanwhile() -> None:
            run.machine = run.machine or describe_machine()

        cases, notes = measure_suites(
            self._environments,
            workloads,
            self._request.thresholds(),
            budget,
            rows=run.planned_rows,
            metrics=self._metrics,
            meanwhile=meanwhile,
        )
        run.cases += cases
        run.notes += notes
