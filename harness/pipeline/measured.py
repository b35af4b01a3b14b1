"""Comparing two sides by building and measuring them."""

import time
from collections.abc import Collection, Sequence
from typing import Protocol

from msgspec import structs

from harness.environments.builder import build_environment
from harness.environments.environment import Environment, dependency_notes
from harness.environments.sameness import build_the_same
from harness.errors import HarnessError
from harness.pipeline import own_benchmarks
from harness.pipeline.request import Request
from harness.pipeline.routes import split
from harness.pipeline.suite_cases import SuiteCases
from harness.rounds.budget import Budget
from harness.runs.machine import now
from harness.runs.model import ALL_METRICS, ASPECTS, METRICS, OUTPUT, Case, Outcome, Run, Shard
from harness.sides.changes import notes_on, nothing_relevant_differs
from harness.sides.plan import Plan
from harness.sides.plans import make_plans
from harness.sides.snapshot import identities
from harness.sides.words import Buildable
from harness.system import cache

Part = tuple[int, int]  # a shard's number, and how many there are
Route = tuple[Request, Sequence[Environment]]  # a request for one table, and the sides as that builds them

_SAME_BUILD = "Both sides build to the same code, with the same dependencies, adapter and data."


class Measurement(Protocol):
    """The cases of one route, found and not yet measured."""

    rows: int
    spent: float  # seconds of the budget that finding them took

    def identity(self) -> object:
        """What all shards must agree on."""

    def measure(self, run: Run, budget: Budget, part: Part | None) -> None:
        """Add the cases and the notes to the run."""


def compare_measured(sides: Sequence[Buildable], request: Request, part: Part | None = None) -> Run:
    planned = [(route, plan_pair(sides, route)) for route in split(request, sides)]
    plans = planned[0][1]
    may_skip = not (request.base or request.head) and all(_is_a_change(*pair) for _, pair in planned)
    if may_skip and all(
        nothing_relevant_differs(base, head, route.project) for route, (base, head) in planned
    ):
        return unmeasured(plans, f"Nothing differs under {', '.join(request.project.config.paths)}.", part)
    for route, pair in planned:
        check_request(pair, route)
    routes = [(route, build_pair(pair, route)) for route, pair in planned]
    if may_skip and all(build_the_same(*environments) for _, environments in routes):
        cache.trim()
        return unmeasured(plans, _SAME_BUILD, part)
    run = measure(routes, request, part, request.metrics())
    if set(request.only) < set(ASPECTS):
        run.only = [aspect for aspect in ASPECTS if aspect in request.only]
    notes = [note for route, (base, head) in planned for note in notes_on(base, head, route.project)]
    if request.project.config.command and not any(route.project.config.command for route, _ in planned):
        notes.append("Only the suites ran: these sides or options leave out the project's own benchmarks.")
    run.notes = list(dict.fromkeys(run.notes + notes))
    cache.trim()
    return run


def _is_a_change(base: Plan, head: Plan) -> bool:
    """Not a revision against itself, which tests a machine, nor a new adapter, which may never have run."""
    sources = base.is_source and head.is_source
    return sources and base.side.commit != head.side.commit and not (base.borrowed or head.borrowed)


def unmeasured(plans: Sequence[Plan], reason: str, part: Part | None) -> Run:
    """The pass of sides that cannot differ."""
    sides = [plan.side for plan in plans]
    return Run(paired=True, sides=sides, cases=[], created=now(), notes=[reason], shard=_shard(part, plans))


def plan_pair(sides: Sequence[Buildable], request: Request) -> list[Plan]:
    plans = make_plans(sides, request.project)
    base, head = (override.applied(plan) for override, plan in zip(request.overrides(), plans, strict=True))
    head.side.model = request.models()[1]
    return [base, head]


def build_pair(plans: Sequence[Plan], request: Request) -> list[Environment]:
    return [
        build_side(plan, structs.replace(request, python=override.python or request.python))
        for plan, override in zip(plans, request.overrides(), strict=True)
    ]


def check_request(plans: Sequence[Plan], request: Request) -> None:
    """A mistyped option should not wait for the builds."""
    if _has_own_benchmarks(plans):
        own_benchmarks.check_request(plans, request)
    else:
        request.cases()


def _has_own_benchmarks(plans: Sequence[Plan]) -> bool:
    return any(plan.command for plan in plans)


def build_side(plan: Plan, request: Request) -> Environment:
    """A revision that does not build is a finding. A release or an engine that does not is an error."""
    environment = build_environment(plan, request.interpreter())
    if environment.failure and plan.side.kind in ("package", "engine"):
        raise HarnessError(
            f"{environment.failure}\nCheck the version and the network. An old release may need an older "
            "--python."
        )
    return environment


def measure(
    routes: Sequence[Route],
    request: Request,
    part: Part | None = None,
    metrics: Collection[str] = ALL_METRICS,
) -> Run:
    """One run, whose routes share the budget and the false-alarm rate."""
    # Only the suites have outputs, and only another tool has metrics that are not ours.
    if routes[1:] and set(metrics) == {OUTPUT}:
        routes = routes[:1]
    elif routes[1:] and not set(metrics) & set(METRICS):
        routes = routes[1:]
    measurements = [_measurement(route, environments, metrics) for route, environments in routes]
    run = Run(
        paired=True,
        sides=[environment.side for environment in routes[0][1]],
        cases=[],
        created=now(),
        options=request.options(),
        notes=[note for _, environments in routes for note in dependency_notes(*environments)],
        planned_rows=sum(measurement.rows for measurement in measurements),
    )
    plans = [environment.plan for _, environments in routes for environment in environments]
    run.shard = _shard(part, plans, request.thresholds(), [each.identity() for each in measurements])
    spent = starting_seconds() + sum(measurement.spent for measurement in measurements)
    # The smaller goes first, with half of the time. What it does not use goes to the larger.
    for index, measurement in enumerate(sorted(measurements, key=lambda each: each.rows)):
        budget = request.comparison_budget(spent)
        if budget.hard:
            budget = Budget(spent + (budget.seconds - spent) / (len(measurements) - index), spent)
        earlier = len(run.cases)
        measurement.measure(run, budget, part)
        spent = budget.spent()
        if measurements[1:]:
            _withhold_pass(run.cases[earlier:], whole=part is None)
    run.seconds = round(spent, 2)
    return run


def _measurement(
    request: Request, environments: Sequence[Environment], metrics: Collection[str]
) -> Measurement:
    if _has_own_benchmarks([environment.plan for environment in environments]):
        return own_benchmarks.OwnBenchmarks(environments, request, metrics)
    return SuiteCases(environments, request, metrics)


def _withhold_pass(cases: Sequence[Case], whole: bool) -> None:
    """A route on which nothing ran would give no verdict alone, so the other's cases must not pass for it."""
    if any(outcome.state == "ok" for case in cases for outcome in case.outcomes):
        return
    # A shard may have been dealt only the cases that an engine lacks.
    hopeless = {"failed", "unsupported"} if whole else {"failed"}
    for case in cases:
        base, head = (outcome.state for outcome in case.outcomes)
        if head in hopeless and base in (head, "failed"):
            case.outcomes = [Outcome("unreached", outcome.detail) for outcome in case.outcomes]


def starting_seconds() -> float:
    """Start-up and reading the user's text are part of a budget, and builds and downloads are not."""
    return min(time.process_time(), 0.5)


def _shard(part: Part | None, plans: Sequence[Plan], *settings: object) -> Shard | None:
    sides = [(identities(plan.files), plan.recipe, plan.command, plan.side.changes) for plan in plans]
    return Shard(*part, plan=cache.key_of(sides, *settings)) if part else None
