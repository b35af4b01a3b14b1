"""A judged run: all that a renderer shows."""

from typing import Literal

from msgspec import Struct

from harness.comparison.table_model import Table
from harness.runs.model import Difference, Direction, Run

Verdict = Literal[
    "failed",
    "output-changed",
    "regressed",
    "inconclusive",
    "broken",
    "removed",
    "improved",
    "added",
    "unchanged",
    "unsupported",
]
BLOCKING: tuple[Verdict, ...] = ("failed", "output-changed", "regressed")


class Row(Struct, kw_only=True):
    """One case and metric. A figure that was not measured is None."""

    name: str
    metric: str
    unit: str
    base: float | None = None
    head: float | None = None
    ratio: float | None = None  # head / base; None for growth from zero
    interval: tuple[float, float] | None = None
    samples: tuple[int, int] = (0, 0)
    verdict: Verdict
    better: Direction = "lower"
    threshold: float | None = None
    spread: tuple[float | None, float | None] = (None, None)  # relative, shown as ±
    throughput: tuple[float, float] | None = None  # per second
    throughput_unit: str = ""  # "byte" or "token"
    could_hide: float | None = None  # inconclusive: the largest worsening (or else gain) not ruled out
    suspect: bool = False
    wide: bool = False  # inconclusive, and too far from decided for exit 0
    lost: bool = False  # base runs this case, and head no longer does
    negligible: bool = False  # unchanged although the ratio is large, because the amounts are small
    unreached: bool = False  # inconclusive because the budget ended before the case ran
    accepted: bool = False  # blocking, but intended
    p_value: float | None = None
    round_ratios: list[float] = []
    detail: str = ""  # a traceback, build log or reason
    difference: Difference | None = None
    compared: int = 0  # of an output: the inputs that both sides answered

    @property
    def flagged(self) -> bool:
        """Whether it makes the exit status 1, unless it is accepted."""
        return self.verdict in BLOCKING or self.lost

    @property
    def acceptable(self) -> bool:
        """A slowdown, other output or a dropped operation can be intended. A crash cannot."""
        return self.verdict in ("regressed", "output-changed") or self.suspect or self.wide or self.lost


class StretchChange(Struct, kw_only=True):
    start: int
    stop: int
    excerpt: str
    ratio: float
    share: float  # of base's time


class CaseDetail(Struct, kw_only=True):
    stretches: list[StretchChange] = []  # in input order
    worst_stretches: list[StretchChange] = []  # those that gained the most time
    commands: dict[str, str] = {}  # shell-quoted: "reproduce", and for a flagged case "explain" and "bisect"


class Comparison(Struct, kw_only=True):
    run: Run
    verdict: Verdict
    exit_status: int
    headline: str
    summary: list[str] = []  # sentences that follow the headline
    rows: list[Row]  # worst first
    geomeans: dict[str, float] = {}  # metric -> ratio, over the cases that both sides have
    details: dict[str, CaseDetail] = {}
    noise: float | None = None  # the median spread of a round's ratio
    notes: list[str] = []
    tables: list[Table] = []  # unpaired runs only
