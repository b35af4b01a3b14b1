"""Building and comparing the many sides along a history."""

from collections.abc import Collection

from harness.comparison.judge import judge
from harness.comparison.model import Comparison
from harness.environments.builder import build_environment
from harness.environments.environment import Environment
from harness.flows.measured import measure
from harness.flows.request import Request
from harness.runs.model import ALL_METRICS
from harness.sides.changes import nothing_relevant_differs
from harness.sides.plans import make_plans
from harness.sides.words import Buildable


def build(side: Buildable, newest: Buildable, request: Request) -> Environment:
    """A side that has no adapter borrows that of `newest`. One that does not build has its `failure` set."""
    return build_environment(make_plans([side, newest], request.project)[0], request.interpreter())


def same_code(base: Environment, head: Environment, request: Request) -> bool:
    return base.folder == head.folder or nothing_relevant_differs(base.plan, head.plan, request.project)


def compare_pair(
    base: Environment, head: Environment, request: Request, metrics: Collection[str] = ALL_METRICS
) -> Comparison:
    return judge(measure([base, head], request, metrics=metrics))
