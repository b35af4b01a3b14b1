"""One case while engines are being measured on it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from harness.leaderboard.reference import Answer
from harness.rounds import outputs
from harness.rounds.blame import outcomes_after
from harness.rounds.differences import describe
from harness.rounds.planning import empty_case
from harness.rounds.team import Fault
from harness.runs.model import MEMORY_METRICS, OUTPUT, TIME, TIMING_METRICS, Case, Check, Outcome
from harness.settings.thresholds import Thresholds
from harness.stats.paired import TIMING, estimate
from harness.workloads.workload import Workload

# Past this, what is left of an interval is mostly the machine's drift.
MAX_ROUNDS = 12
_UNREACHED = Outcome("unreached", "The budget ended first. Raise --budget, or choose fewer cases.")


class Contest:
    def __init__(self, workload: Workload, outcomes: Sequence[Outcome], thresholds: Thresholds) -> None:
        self.workload = workload
        self.answer = Answer()
        self.forks = True
        self.case = empty_case(workload, thresholds, (*TIMING_METRICS, *MEMORY_METRICS), sides=len(outcomes))
        self.case.outcomes = list(outcomes)
        self.case.checks = [Check() for _ in outcomes]
        if self.case.metric != TIME:
            self.case.metric, self.case.series = OUTPUT, []
        self._series = {series.metric: series for series in self.case.series}
        self._checked: set[int] = set()

    @property
    def timed(self) -> bool:
        """Otherwise its output is only checked."""
        return TIME in self._series

    @property
    def running(self) -> list[int]:
        return [side for side, outcome in enumerate(self.case.outcomes) if outcome.state == "ok"]

    def fail(self, fault: Fault, threads: int) -> None:
        self.case.outcomes = outcomes_after(fault.outcomes, self.case.outcomes)

    def rounds(self, metric: str) -> int:
        return max(map(len, self._series[metric].values)) if self.timed else 0

    def record(self, metric: str, values: Mapping[int, float]) -> None:
        """One round, with a value for each side."""
        for side, value in values.items():
            self._series[metric].values[side].append(value)

    def settled(self, metric: str) -> bool:
        """Whether every engine's interval lies within the threshold, or more rounds are not worth it."""
        if not self.timed:
            return self._checked.issuperset(self.running)
        if not self.running or self.rounds(metric) >= MAX_ROUNDS:
            return True
        if self.rounds(metric) < TIMING.min_rounds:
            return False
        series = self._series[metric]
        logarithms = (list(map(math.log, series.values[side])) for side in self.running)
        intervals = (estimate(values).interval(TIMING.floor) for values in logarithms)
        return all((high - low) / 2 <= math.log1p(series.threshold) for low, high in intervals)

    def check_outputs(self, side: int, given: list[Any], streamed: int) -> None:
        """`streamed` is the worker's count of the ids in a stream case."""
        self._checked.add(side)
        if self.workload.guarded:
            self.case.outcomes[side] = outputs.outcome_of(given)
        expected, check = self.answer.outputs, self.case.checks[side]
        if not self.case.work:
            work = outputs.work_of(self.workload, expected or given, self.answer.tokens or streamed)
            self.case.work, self.case.work_unit = work
            self.case.tokens = self.answer.tokens / self.workload.count
        if expected is not None and check.difference is None:
            if self.workload.definition.training:
                check.difference = outputs.training_difference(expected, given)
            else:
                check.difference = describe(outputs.Outputs(self.workload, expected, given, one_engine=False))

    def finish(self) -> Case:
        """An engine keeps its figures only if it never failed, and was timed."""
        timed = self._series[TIME].values if self.timed else []
        reached = {side for side, values in enumerate(timed) if values} if self.timed else self._checked
        outcomes = [
            _UNREACHED if outcome.state == "ok" and side not in reached else outcome
            for side, outcome in enumerate(self.case.outcomes)
        ]
        for series in self.case.series:
            series.values = [
                v if o.state == "ok" else [] for v, o in zip(series.values, outcomes, strict=True)
            ]
        measured = [series for series in self.case.series if any(series.values)]
        return structs.replace(self.case, outcomes=outcomes, series=measured)
