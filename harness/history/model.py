"""A history that has been read and judged: all that its renderers show."""

from typing import Literal

from msgspec import Struct

from harness.comparison.model import BLOCKING, Verdict
from harness.history.records import Point, RecordEntry

_FROM_ZERO = 1e300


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

    @property
    def size(self) -> float | None:
        """The ratio, with growth from zero as the largest of all."""
        return _FROM_ZERO if self.ratio is None and self.kind == "step" else self.ratio


class Trend(Struct, kw_only=True):
    name: str
    former_names: list[str]
    metric: str
    unit: str
    threshold: float | None
    segments: list[list[Observation]]  # one for each workload
    latest: Observation  # the last that has a value, if any has
    ended: Literal["fails", "removed", "not measured"] | None = None  # why `latest` no longer holds
    findings: list[HistoryFinding] = []
    notes: list[str] = []

    @property
    def value(self) -> float | None:
        return None if self.ended else self.latest.entry.value

    @property
    def level(self) -> float | None:
        return None if self.ended else self.latest.level


class History(Struct, kw_only=True):
    headline: str
    points: list[Point]  # oldest first, with the parents and anchors that have no record of their own
    trends: list[Trend]  # those with findings first
    findings: list[HistoryFinding]  # newest first
    unbuilt: list[Point]
    notes: list[str]
    doubts: list[str]  # why the newest point cannot be called no worse, each with its remedy

    @property
    def exit_status(self) -> int:
        """A regression stays in a history for good, so it does not count: `compare` is the gate."""
        return 2 if self.doubts and not any(finding.verdict in BLOCKING for finding in self.findings) else 0
