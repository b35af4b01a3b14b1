"""`harness explain`: comparing two sides, then profiling the rows that got worse."""

from collections.abc import Sequence

from msgspec import structs

from harness.comparison.model import Comparison, Row
from harness.errors import HarnessError, suggestion
from harness.explain.model import Profile
from harness.explain.profiles import memory_profile, time_profile
from harness.flows import pairs
from harness.flows.measured import build_side
from harness.flows.request import Request
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.team import Fault
from harness.runs.model import ALL_METRICS, CPU, MEMORY_METRICS, TIME, TIMING_METRICS
from harness.settings.config import Recipe
from harness.sides.plans import Plan, make_plans
from harness.sides.words import Recorded, parse_side
from harness.system import cache
from harness.system.progress import say

_MOST_CASES = 3
_COMPARING_SHARE = 0.4  # of the budget


def explain(
    words: Sequence[str], request: Request, metrics: Sequence[str] = ()
) -> tuple[Comparison, list[Profile]]:
    for metric in set(metrics) - {TIME, *MEMORY_METRICS}:
        raise HarnessError(f"'{metric}' cannot be profiled. {suggestion(metric, (TIME, *MEMORY_METRICS))}")
    plans = _plans(words, request)
    workloads = {workload.name: workload for workload in request.workloads()}
    environments = [build_side(plan, request) for plan in plans]
    comparing = structs.replace(request, budget=request.seconds() * _COMPARING_SHARE)
    measured = [*metrics, *[CPU] * (TIME in metrics)] or ALL_METRICS
    comparison = pairs.compare_pair(environments[0], environments[1], comparing, measured)

    budget = Budget(request.seconds(), spent=comparison.run.seconds)
    profiles = []
    for row in _chosen(comparison, metrics):
        say(f"Profiling {row.name}: {row.metric}")
        profiler = time_profile if row.metric in TIMING_METRICS else memory_profile
        try:
            profiles.append(profiler(row, environments, workloads[row.name], budget))
        except OutOfTime:
            problem = f"The budget ended while profiling {row.name}: {row.metric}. Raise --budget."
            if not profiles:
                raise HarnessError(problem) from None
            comparison.notes.append(problem)
            break
        except Fault as fault:
            log = next(iter(fault.outcomes.values())).detail
            raise HarnessError(
                f"{log}\n{row.name} failed under the profiler. In a container, allow tracing with SYS_PTRACE."
            ) from None
    cache.trim()
    return comparison, profiles


def _plans(words: Sequence[str], request: Request) -> list[Plan]:
    sides = [parse_side(word, request.project) for word in words]
    buildable = [side for side in sides if not isinstance(side, Recorded)]
    if len(buildable) < len(sides):
        raise HarnessError("Recorded results cannot be profiled. Give two revisions, releases or engines.")
    plans = make_plans(buildable, request.project)
    for plan in plans:
        if not isinstance(plan.recipe, Recipe) or plan.recipe.worker:
            raise HarnessError(
                f"{plan.side.label} does not run through a Python adapter, which profiling needs. "
                "Use its language's own profiler, or find the commit with `harness bisect`."
            )
    return plans


def _chosen(comparison: Comparison, metrics: Sequence[str]) -> list[Row]:
    """For each of the worst cases: its time, and its worst memory metric if that regressed."""
    measured = [row for row in comparison.rows if row.base is not None]
    if not measured:
        cause = next((row.detail for row in comparison.rows if row.detail), "")
        raise HarnessError(f"{cause}\nNo case ran on both sides. Choose sides and a --filter that do.")
    names = list(dict.fromkeys(row.name for row in measured))
    if names[_MOST_CASES:]:
        comparison.notes.append(
            f"Only the worst {_MOST_CASES} cases were profiled. Choose others with --filter."
        )
    chosen = []
    for name in names[:_MOST_CASES]:
        rows = {row.metric: row for row in measured if row.name == name}
        # The profile is of one thread, which is what `cpu` measures.
        timed = [rows[metric] for metric in (CPU, TIME) if metric in rows][:1]
        counted = [row for metric, row in rows.items() if metric in MEMORY_METRICS]
        if not metrics:
            counted = [row for row in counted if row.verdict == "regressed"][:1]
        chosen += sorted(timed + counted, key=lambda row: row.verdict != "regressed")
    return chosen
