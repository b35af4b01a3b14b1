"""How long a whole comparison will take, from one check of its outputs and the rounds that noise needs."""

import resource
from collections.abc import Sequence
from statistics import fmean

from harness.doctor.model import CaseNoise
from harness.environments.environment import Environment
from harness.rounds.budget import CAP_SECONDS, Budget
from harness.rounds.cores import lane_count
from harness.rounds.planning import metrics_of
from harness.rounds.suites import measure_suites
from harness.runs.model import OUTPUT, TIME
from harness.settings.thresholds import Thresholds
from harness.stats.paired import TIMING
from harness.workloads.workload import Workload

# What each part costs beside the check, as profiled on the standard suites.
_ONCE, _ROUND, _ROUND_ON_ALL_CORES = 2.8, 0.7, 0.2
_OTHERS = 1.5  # behaviour and growth
_USEFUL_LANES = 8


def forecast(
    environment: Environment, workloads: Sequence[Workload], thresholds: Thresholds, readings: list[CaseNoise]
) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def rounds(threaded: bool) -> float:
        return fmean([r.rounds_to_pass for r in readings if r.threaded == threaded] or [TIMING.min_rounds])

    def check(chosen: list[Workload]) -> tuple[float, bool]:
        """Its CPU seconds, and whether a threaded case ran."""
        before, budget = used(), Budget(CAP_SECONDS, hard=False)
        cases, _ = measure_suites([environment] * 2, chosen, thresholds, budget, metrics=[OUTPUT])
        return used() - before, any(case.threaded and case.digests for case in cases)

    timed, threaded = check([workload for workload in workloads if metrics_of(workload, [TIME])])
    others, _ = check([workload for workload in workloads if not metrics_of(workload, [TIME])])
    shared = timed * (_ONCE + _ROUND * rounds(False)) + others * _OTHERS
    return shared / min(lane_count(), _USEFUL_LANES) + threaded * timed * _ROUND_ON_ALL_CORES * rounds(True)
