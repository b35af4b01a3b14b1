"""A project may have both an [engine] and a [command]. A request is then split into one for each."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from harness.bundle import SUITES
from harness.errors import HarnessError
from harness.pipeline.request import Request
from harness.runs.model import OUTPUT
from harness.sides.words import Buildable, Revision, Worktree
from harness.workloads.selection import select_cases
from harness.workloads.suites import Definition

OWN = "own/"


class Routed(Request, frozen=True, kw_only=True):
    """A request for one of a project's two tables."""

    suite_names: frozenset[str]
    shared: tuple[str, ...] = ()  # the filters that a suite's case has met, and that no benchmark need meet
    alone: bool = True

    def name_of(self, benchmark: str) -> str:
        return OWN + benchmark if _in_suite(benchmark, self.suite_names) else benchmark

    def cases(self) -> dict[str, Definition]:
        """A threshold for the benchmark `encode` is no slip for `*/encode`."""
        config = self.project.config
        keys = {key: text for key, text in config.thresholds.items() if _in_suite(key, self.suite_names)}
        project = structs.replace(self.project, config=structs.replace(config, thresholds=keys))
        return Request.cases(structs.replace(self, project=project))


def for_suites(request: Request) -> Request:
    """For a command that has no use for the project's own benchmarks."""
    project = request.project
    if not (project.config.engine and project.config.command):
        return request
    names = {name.partition("/")[0] for name in select_cases(project)}
    names |= {Path(file).stem for file in [*map(str, SUITES.glob("*.toml")), *project.config.suites]}
    routed = Routed(**structs.asdict(request), suite_names=frozenset(names))
    return structs.replace(routed, project=project.only("engine"))


def split(request: Request, sides: Iterable[Buildable] = ()) -> list[Request]:
    """Each has a project with one table. The suites' comes first."""
    suites = for_suites(request)
    if suites is request or not isinstance(suites, Routed):
        return [request]
    # Only a revision has benchmarks of its own, and they have no model to choose and no output.
    if (
        not all(isinstance(side, Revision | Worktree) for side in sides)
        or request.suites
        or request.models()[0]
        or set(request.only) == {OUTPUT}
    ):
        return [suites]
    ours = tuple(glob for glob in request.filters if not _in_suite(glob, suites.suite_names))
    shared = tuple(glob for glob in ours if _meets_a_case(glob, suites))
    theirs = tuple(glob for glob in request.filters if glob not in ours or glob in shared)
    own = structs.replace(suites, project=request.project.only("command"), filters=ours, shared=shared)
    if bool(ours) != bool(theirs):
        return [own if ours else suites]
    only = tuple(aspect for aspect in request.only if aspect != OUTPUT)
    return [
        structs.replace(suites, filters=theirs),
        structs.replace(own, corpus=None, only=only, alone=False),
    ]


def has_own_benchmarks(request: Request, sides: Iterable[Buildable] = ()) -> bool:
    return any(route.project.config.command for route in split(request, sides))


def _in_suite(name: str, suites: Collection[str]) -> bool:
    first, slash, _ = name.partition("/")
    return bool(slash) and first in suites


def _meets_a_case(glob: str, request: Request) -> bool:
    with suppress(HarnessError):
        return bool(select_cases(request.project, filters=[glob]))
    return False
