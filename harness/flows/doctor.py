"""`harness doctor`: what identical code shows about this machine."""

import math
import os
import random
from functools import partial
from pathlib import Path
from statistics import fmean, median

from msgspec import Struct, structs

from harness.comparison.judge import judge
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.flows.measured import build_side
from harness.flows.request import Request
from harness.rounds.budget import Budget
from harness.rounds.cores import core_count, layout_can_be_fixed, pinnable_cores
from harness.rounds.suites import measure_suites
from harness.runs.model import TIME, Run
from harness.sides.engines import find_engine
from harness.sides.plans import make_plans
from harness.sides.words import NamedEngine, Worktree
from harness.stats.paired import MARGIN, estimate, spread
from harness.stats.replay import replay
from harness.workloads.inputs import Workload

CASE_SECONDS = 30  # the time in which a change must be found, to count as resolvable
_DEFAULT_CASES = ("gpt2/encode", "gpt2/encode-batch")
_ROUNDS = 20
_REPLAYS = 200
_THRESHOLDS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)


class Reading(Struct, kw_only=True):
    name: str
    threaded: bool
    rounds: int
    spread: float  # of one round's ratio
    threshold: float
    seconds_to_pass: float
    resolves: float | None  # the smallest slowdown that is found 95 times in 100
    seconds_to_find: float


class Diagnosis(Struct):
    engine: str
    readings: list[Reading]
    advice: list[str]


def diagnose(request: Request) -> Diagnosis:
    load = os.getloadavg()[0]
    project = request.project
    own = project.config.engine and project.repository
    side = Worktree() if own else NamedEngine("tokenizers", find_engine("tokenizers", project))
    environment = build_side(make_plans([side], project)[0], request)
    if not (request.filters or request.suites or request.model):
        request = structs.replace(request, filters=_DEFAULT_CASES)
    workloads = request.workloads()
    seconds = (request.given_budget() or 60.0) / len(workloads)
    readings = [
        reading for workload in workloads if (reading := _read(environment, workload, request, seconds))
    ]
    if not readings:
        raise HarnessError("The engine supports none of these cases. Choose others with --filter.")
    return Diagnosis("the working tree" if own else side.label, readings, _advice(readings, load))


def _read(environment: Environment, workload: Workload, request: Request, seconds: float) -> Reading | None:
    budget, pair = Budget(seconds), [environment] * 2
    cases, _ = measure_suites(
        pair, [workload], request.thresholds(), budget, metrics=[TIME], min_rounds=_ROUNDS
    )
    row = judge(Run(paired=True, sides=[environment.side] * 2, cases=cases)).rows[0]
    if row.verdict == "unsupported":
        return None
    if len(row.round_ratios) < 4 or row.threshold is None:
        raise HarnessError(f"{row.name} could not be measured. {row.detail or 'Raise --budget.'}")
    per_round = budget.spent() / len(row.round_ratios)
    changes = [math.log(ratio) for ratio in row.round_ratios]
    center, rng = estimate(changes).center, random.Random(0)

    def outcomes(slowdown: float, threshold: float) -> tuple[float, float]:
        """How often it is flagged, and the median seconds to a verdict."""
        draw = partial(rng.choice, [change - center + math.log1p(slowdown) for change in changes])
        limit = max(4, min(200, round(CASE_SECONDS / per_round)))
        replays = [replay(draw, threshold, 5, limit) for _ in range(_REPLAYS)]
        flagged = fmean(judged.finding == "regressed" for judged, _ in replays)
        return flagged, median(rounds for _, rounds in replays) * per_round

    tried = ((MARGIN * threshold, *outcomes(MARGIN * threshold, threshold)) for threshold in _THRESHOLDS)
    resolves, seconds_to_find = next(
        ((size, time) for size, found, time in tried if found >= 0.95), (None, 0.0)
    )
    return Reading(
        name=row.name,
        threaded=workload.definition.threaded,
        rounds=len(changes),
        spread=spread(row.round_ratios) or 0.0,
        threshold=row.threshold,
        seconds_to_pass=outcomes(0.0, row.threshold)[1],
        resolves=resolves,
        seconds_to_find=seconds_to_find,
    )


def _advice(readings: list[Reading], load: float) -> list[str]:
    advice = [
        f"{reading.name} is too noisy here for its threshold. Raise --budget, or its entry in [thresholds]."
        for reading in readings
        if reading.resolves is None or reading.resolves > MARGIN * reading.threshold * 1.001
    ]
    checks = {
        "This system cannot pin a core. A Linux runner gives narrower intervals.": not pinnable_cores(),
        "There is one core. A second halves the time, and shows lost parallelism.": core_count() == 1,
        "Address randomisation cannot be turned off, so pure Python needs more rounds. In Docker, allow "
        "the `personality` system call.": bool(pinnable_cores()) and not layout_can_be_fixed(),
        "The kernel does not report time spent queueing for a core, so an engine that blocks is timed less "
        "precisely under load.": not Path("/proc/self/schedstat").exists(),
        f"The load was {load:.1f} before measuring. Threaded cases are decided sooner when nothing else "
        "runs.": load > core_count() / 2,
    }
    return advice + [text for text, applies in checks.items() if applies]
