"""From sides to their plans."""

from collections.abc import Sequence

from harness.runs.model import Side
from harness.settings.config import Project
from harness.sides.borrowing import completed
from harness.sides.package_plans import of_release, of_remote, of_wheel
from harness.sides.plan import Plan
from harness.sides.tree_plans import of_engine, of_source
from harness.sides.words import (
    Buildable,
    NamedEngine,
    Release,
    Remote,
    WheelFile,
)


def make_plans(sides: Sequence[Buildable], project: Project) -> list[Plan]:
    plans = [_plan(side, project) for side in sides]
    sources = [plan for plan in plans if plan.is_source]
    return [completed(plan, sources, project) if plan.is_source else plan for plan in plans]


def _plan(side: Buildable, project: Project) -> Plan:
    match side:
        case NamedEngine(label, engine):
            return of_engine(Side(label=label, kind="engine", engine=engine.name), engine)
        case Release():
            return of_release(side, project)
        case WheelFile():
            return of_wheel(side, project)
        case Remote():
            return of_remote(side, project)
        case _:
            return of_source(side, project)
