"""Replaying the stopping rule on rounds of identical code."""

import math
import random
from functools import partial
from statistics import fmean

from harness.comparison.judge import judge
from harness.doctor.model import CASE_SECONDS, CaseNoise
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.rounds.budget import Budget
from harness.rounds.suites import measure_suites
from harness.runs.model import TIME, Run
from harness.settings.thresholds import Thresholds
from harness.stats.paired import MARGIN, estimate, spread
from harness.stats.replay import replay
from harness.workloads.workload import Workload

_ROUNDS = 20
_REPLAYS = 200
_THRESHOLDS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)


def take_reading(
    environment: Environment, workload: Workload, thresholds: Thresholds, seconds: float
) -> CaseNoise | None:
    budget, pair = Budget(seconds), [environment] * 2
    cases, _ = measure_suites(pair, [workload], thresholds, budget, metrics=[TIME], min_rounds=_ROUNDS)
    row = judge(Run(paired=True, sides=[environment.side] * 2, cases=cases)).rows[0]
    if row.verdict == "unsupported":
        return None
    if len(row.round_ratios) < 4 or row.threshold is None:
        raise HarnessError(f"{row.name} could not be measured. {row.detail or 'Raise --budget.'}")
    per_round = budget.spent() / len(row.round_ratios)
    changes = [math.log(ratio) for ratio in row.round_ratios]
    center, rng = estimate(changes).center, random.Random(0)

    def outcomes(slowdown: float, threshold: float) -> tuple[float, float]:
        """How often it is flagged, and the mean rounds to a verdict."""
        draw = partial(rng.choice, [change - center + math.log1p(slowdown) for change in changes])
        limit = max(4, min(200, round(CASE_SECONDS / per_round)))
        replays = [replay(draw, threshold, 5, limit) for _ in range(_REPLAYS)]
        flagged = fmean(judged.finding == "regressed" for judged, _ in replays)
        return flagged, fmean(rounds for _, rounds in replays)

    tried = ((MARGIN * threshold, *outcomes(MARGIN * threshold, threshold)) for threshold in _THRESHOLDS)
    resolves, rounds_to_find = next(
        ((size, rounds) for size, found, rounds in tried if found >= 0.95), (None, 0.0)
    )
    rounds_to_pass = outcomes(0.0, row.threshold)[1]
    return CaseNoise(
        name=row.name,
        threaded=workload.definition.threaded,
        rounds=len(changes),
        spread=spread(row.round_ratios) or 0.0,
        threshold=row.threshold,
        rounds_to_pass=rounds_to_pass,
        seconds_to_pass=rounds_to_pass * per_round,
        resolves=resolves,
        seconds_to_find=rounds_to_find * per_round,
    )
