"""`harness run`: from the words that name engines to a run."""

from collections.abc import Sequence

from msgspec import structs

from harness.leaderboard.entrants import ALL, build_entrant, plan_entrants
from harness.leaderboard.measure import measure_engines
from harness.pipeline.measured import starting_seconds
from harness.pipeline.reference_engine import build_reference
from harness.pipeline.request import Request
from harness.pipeline.routes import for_suites
from harness.rounds.budget import Budget
from harness.rounds.cores import core_count
from harness.runs.machine import describe_machine, now
from harness.runs.model import Run
from harness.system import cache
from harness.workloads.inputs import input_notes

# Few enough for every bundled engine to get its rounds in the default budget, and something for each.
DEFAULT_CASES = (
    "gpt2/load",
    "gpt2/encode-cold",
    "gpt2/encode",
    "gpt2/encode-batch",
    "gpt2/decode",
    "mixed/short-call",
    "bert/encode",
    "albert/encode",
)


def run_engines(words: Sequence[str], request: Request) -> Run:
    request = for_suites(request)
    project, python = request.project, request.interpreter()
    if not (request.suites or request.filters or request.model or project.config.suites):
        request = structs.replace(request, filters=DEFAULT_CASES)
    plans = plan_entrants(words, project)
    workloads = request.workloads()
    entrants = [build_entrant(plan, python, ALL not in words or plan.side.label in words) for plan in plans]
    reference = build_reference(request)
    for environment in filter(None, (entrant.environment for entrant in entrants)):
        environment.memray()

    budget = Budget(request.seconds(), starting_seconds())
    run = Run(
        paired=False,
        leaderboard=True,
        threads=core_count(),
        sides=[entrant.side for entrant in entrants],
        cases=[],
        created=now(),
        machine=describe_machine(),
        options=request.options(),
    )
    run.cases, notes = measure_engines(entrants, reference, workloads, request.thresholds(), budget)
    run.notes = input_notes(workloads) + notes
    run.seconds = round(budget.spent(), 2)
    cache.trim()
    return run
