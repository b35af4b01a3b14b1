"""Building and comparing the many sides along a history."""

from collections.abc import Collection

from msgspec import Struct

from harness.comparison.judge import judge
from harness.comparison.model import Comparison
from harness.environments.builder import build_environment
from harness.environments.environment import Environment
from harness.environments.sameness import build_the_same
from harness.pipeline.measured import measure
from harness.pipeline.request import Request
from harness.pipeline.routes import split
from harness.runs.model import ALL_METRICS
from harness.sides.changes import nothing_relevant_differs
from harness.sides.plans import make_plans
from harness.sides.words import Buildable


class Built(Struct, frozen=True):
    side: Buildable
    environments: list[Environment]  # one for each route of the request that it was built for

    @property
    def failure(self) -> str:
        return next((environment.failure for environment in self.environments if environment.failure), "")


def build(side: Buildable, newest: Buildable, request: Request) -> Built:
    """A side that has no adapter borrows that of `newest`. One that does not build has its `failure` set."""
    plans = [make_plans([side, newest], route.project)[0] for route in split(request, [side])]
    return Built(side, [build_environment(plan, request.interpreter()) for plan in plans])


def same_code(base: Built, head: Built, request: Request) -> bool:
    return all(
        old.folder == new.folder
        or nothing_relevant_differs(old.plan, new.plan, request.project)
        or build_the_same(old, new)
        for old, new in zip(base.environments, head.environments, strict=True)
    )


def compare_built(
    base: Built, head: Built, request: Request, metrics: Collection[str] = ALL_METRICS
) -> Comparison:
    routes = zip(split(request, [head.side]), base.environments, head.environments, strict=True)
    return judge(measure([(route, pair) for route, *pair in routes], request, metrics=metrics))
