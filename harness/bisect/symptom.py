"""What is wrong with the bad end, and how much of that another comparison shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.bisect.search import Portion
from harness.comparison.model import BLOCKING, Row
from harness.runs.model import MEMORY_UNITS, OUTPUT, TIMING_METRICS

_LEAST_SHARE = 0.25


def symptoms(rows: Sequence[Row], metric: str | None) -> list[Row]:
    """The flagged rows, with the one to follow first. `rows` come worst first."""
    flagged = [row for row in rows if row.verdict in BLOCKING and metric in (None, row.metric)]
    return sorted(flagged, key=lambda row: (BLOCKING.index(row.verdict), row.metric not in TIMING_METRICS))


@dataclass(frozen=True)
class Symptom:
    row: Row  # of the two ends

    @property
    def measured(self) -> str:
        return self.row.metric

    @property
    def threshold(self) -> float | None:
        """The threshold at which rounds stop as soon as it is clear which end a side is nearer to."""
        if self.row.verdict != "regressed":
            return 10.0  # the time does not matter
        return None if self._additive else math.expm1(abs(self._size(self.row)) / 2)

    @property
    def smallest(self) -> float:
        """The share from which one commit is a culprit, and not a part of a gradual change."""
        if self.row.verdict != "regressed":
            return 0.5
        threshold = self.row.threshold or 0.0
        noticed = threshold * (self.row.base or 0.0) if self._additive else math.log1p(threshold)
        return max(_LEAST_SHARE, min(0.5, noticed / abs(self._size(self.row))))

    def own_row(self, rows: Sequence[Row]) -> Row | None:
        named = [row for row in rows if row.name == self.row.name]
        wanted = (self.row.metric, self.measured)
        return next((row for metric in wanted for row in named if row.metric == metric), None)

    def reading(self, row: Row) -> Portion | None:
        """None if the row says nothing about this symptom."""
        if self.row.verdict != "regressed" and row.verdict == self.row.verdict:
            return Portion(1.0)
        if row.metric == OUTPUT and row.verdict == "unchanged":
            return Portion(0.0)
        if row.base is None or not (self._additive or row.ratio):
            return None
        if self.row.verdict != "regressed":
            return Portion(0.0)
        low, high = row.interval or (1.0, 1.0)
        width = row.base * (high - low) if self._additive else math.log(high / low)
        whole = self._size(self.row)
        return Portion(self._size(row) / whole, width / 2 / abs(whole))

    @property
    def _additive(self) -> bool:
        """Memory can start at or near zero, where ratios say little."""
        return self.row.metric in MEMORY_UNITS or not self.row.ratio

    def _size(self, row: Row) -> float:
        return (row.head or 0.0) - (row.base or 0.0) if self._additive else math.log(row.ratio or 1.0)
