"""`harness explain`: comparing two sides, then profiling the rows that got worse."""

import re
from collections.abc import Sequence

from msgspec import structs

from harness.comparison.follow_up import PROFILED
from harness.comparison.judge import judge
from harness.comparison.model import Comparison, Row
from harness.environments.environment import Environment
from harness.errors import HarnessError, suggestion
from harness.explain.model import Profile
from harness.explain.profilers.profiler import Unprofiled
from harness.explain.profiles import memory_profile, time_profile
from harness.explain.subjects import OwnBenchmark, Subject, SuiteCase
from harness.own.calm import Calm
from harness.own.session import OwnSession
from harness.pipeline.measured import build_pair, check_request, measure, plan_pair
from harness.pipeline.own_benchmarks import find_own
from harness.pipeline.request import Request
from harness.pipeline.routes import split
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.growth import on_long_input
from harness.runs.model import ALL_METRICS, CPU, IMPORT, LONG_INPUT, MEMORY_METRICS, TIME
from harness.sides.words import Buildable, Recorded, parse_side
from harness.system import cache
from harness.system.progress import say

_MOST_CASES = 3
_COMPARING_SHARE = 0.4  # of the budget
_ONE_CORE = "This ran on one core, so it does not show contention or lost parallelism."


def explain(
    words: Sequence[str], request: Request, metrics: Sequence[str] = ()
) -> tuple[Comparison, list[Profile]]:
    for metric in set(metrics) - set(PROFILED):
        raise HarnessError(f"'{metric}' cannot be profiled. {suggestion(metric, PROFILED)}")
    sides = _sides(words, request)
    planned = [(route, plan_pair(sides, route)) for route in split(request, sides)]
    for route, plans in planned:
        check_request(plans, route)
    routes = [(route, build_pair(plans, route)) for route, plans in planned]
    comparing = structs.replace(request, budget=request.seconds() * _COMPARING_SHARE)
    measured = [*metrics, *[CPU] * (TIME in metrics)] or ALL_METRICS
    comparison = judge(measure(routes, comparing, metrics=measured))

    budget = Budget(request.seconds(), spent=comparison.run.seconds)
    rows = _chosen(comparison, metrics)
    subjects: dict[str, Subject] = {}
    for route, environments in routes:
        subjects |= _subjects([row for row in rows if row.name not in subjects], environments, route, budget)
    threaded = {case.name for case in comparison.run.cases if case.threaded}
    profiles, problems = [], []
    for row in rows:
        say(f"Profiling {row.name}: {row.metric}")
        profiler = memory_profile if row.metric in MEMORY_METRICS else time_profile
        try:
            if row.name not in subjects:
                raise Unprofiled("It gave no result when it ran again. See `harness compare`.")
            profiles.append(profiler(row, subjects[row.name], budget))
        except OutOfTime:
            problems.append(f"The budget ended while profiling {row.name}: {row.metric}. Raise --budget.")
            break
        except Unprofiled as problem:
            problems.append(f"{row.name}: {row.metric} was not profiled.\n{problem}")
        else:
            if row.name in threaded and profiler is time_profile:
                profiles[-1].notes.append(_ONE_CORE)
    if not profiles:
        raise HarnessError(problems[0])
    comparison.notes += problems
    cache.trim()
    return comparison, profiles


def _subjects(
    rows: Sequence[Row], environments: Sequence[Environment], request: Request, budget: Budget
) -> dict[str, Subject]:
    if not environments[0].plan.command:
        return {
            workload.name: SuiteCase(environments, on_long_input(workload))
            for workload in request.workloads()
        }
    starts = tuple(re.split(r"[*?\[]", row.name)[0] + "*" for row in rows)
    session = OwnSession(environments, budget.seconds, None)
    entries = find_own(session, structs.replace(request, filters=starts)) if rows else []
    calm = Calm(budget)
    return {e.case.name: OwnBenchmark(environments, e, calm) for e in entries if e.case.series}


def _sides(words: Sequence[str], request: Request) -> list[Buildable]:
    sides = [parse_side(word, request.project) for word in words]
    buildable = [side for side in sides if not isinstance(side, Recorded)]
    if len(buildable) < len(sides):
        raise HarnessError("Recorded results cannot be profiled. Give two revisions, releases or engines.")
    return buildable


def _chosen(comparison: Comparison, metrics: Sequence[str]) -> list[Row]:
    """For each of the worst cases: its time, and its import and worst memory metric if they regressed."""
    ran = [row for row in comparison.rows if row.base is not None and row.head is not None]
    measured = [row for row in ran if row.metric in (*PROFILED, CPU, LONG_INPUT)]
    if not measured:
        cause = next((row.detail for row in comparison.rows if row.detail), "")
        wanted = " or ".join(metrics) or "a time"
        raise HarnessError(
            f"{cause}\nNo case gave {wanted} on both sides. Choose sides and a --filter that do."
        )
    names = list(dict.fromkeys(row.name for row in measured))
    if names[_MOST_CASES:]:
        comparison.notes.append(
            f"Only the worst {_MOST_CASES} cases were profiled. Choose others with --filter."
        )
    chosen = []
    for name in names[:_MOST_CASES]:
        rows = {row.metric: row for row in measured if row.name == name}
        # The profile is of one thread, which is what `cpu` measures.
        timed = [rows[metric] for metric in (CPU, TIME, LONG_INPUT) if metric in rows][:1]
        counted = [row for metric, row in rows.items() if metric in MEMORY_METRICS]
        imported = [row for metric, row in rows.items() if metric == IMPORT]
        if not metrics:
            imported = [row for row in imported if row.verdict == "regressed"]
            counted = [row for row in counted if row.verdict == "regressed"][:1]
        chosen += sorted(timed + imported + counted, key=lambda row: row.verdict != "regressed")
    if not chosen:
        raise HarnessError("No case has a time, or memory that regressed. Choose with --metric.")
    return chosen
