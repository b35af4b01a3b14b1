"""A history that has been read and judged: all that its renderers show."""

from typing import Literal

from msgspec import Struct

from harness.comparison.model import Verdict
from harness.history.records import Point, RecordEntry


class Observation(Struct, gc=False):
    """One case and metric at one point."""

    position: int  # in `History.points`
    parent: int
    anchor: int
    entry: RecordEntry
    options: list[str]
    # Against the first anchor of the segment, or None if that cannot be known.
    level: float | None = None
    low: float | None = None
    high: float | None = None


class HistoryFinding(Struct, kw_only=True):
    """Something happened after the point `after`, and no later than `at`."""

    kind: Literal["step", "creep", "output", "failure"]
    name: str
    metric: str
    verdict: Verdict
    after: Point
    at: Point
    exact: bool  # `at` itself is the cause: nothing lies between the two
    ratio: float | None = None
    interval: tuple[float, float] | None = None
    new_workload: bool = False  # the benchmark changed too, which may be all that happened
    command: str = ""  # the one to run next


class Trend(Struct, kw_only=True):
    name: str
    former_names: list[str]
    metric: str
    unit: str
    threshold: float | None
    segments: list[list[Observation]]  # one for each workload
    latest: Observation  # the last that has a value, if any has
    findings: list[HistoryFinding] = []
    notes: list[str] = []


class History(Struct, kw_only=True):
    headline: str
    points: list[Point]  # oldest first, with the parents and anchors that have no record of their own
    trends: list[Trend]  # those with findings first
    findings: list[HistoryFinding]  # newest first
    unbuilt: list[Point]
    notes: list[str]
