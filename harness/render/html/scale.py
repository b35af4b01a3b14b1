"""An axis for ratios that has room for both 2% and ×100."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from harness.render import numbers

_LINEAR_WITHIN = 0.05
_FURTHEST = 1e4
_MARGIN = 0.06
_LARGER_TICKS = (1.02, 1.05, 1.1, 1.25, 1.5, 2, 5, 10, 100, 1000)
_SMALLER_TICKS = (0.98, 0.95, 0.9, 0.75, 1 / 2, 1 / 5, 1 / 10, 1 / 100, 1 / 1000)


@dataclass(frozen=True)
class Tick:
    position: float
    label: str


class RatioScale:
    """Places a ratio between 0 and 1: evenly near "no change", and ever more tightly far from it."""

    def __init__(self, ratios: Iterable[float]) -> None:
        reach = [_warp(ratio) for ratio in (0.975, 1.025, *ratios) if 0 < ratio < math.inf]
        margin = (max(reach) - min(reach)) * _MARGIN
        self._low, self._high = min(reach) - margin, max(reach) + margin

    def position(self, ratio: float) -> float:
        return min(max((_warp(ratio) - self._low) / (self._high - self._low), 0.0), 1.0)

    def ticks(self, gap: float) -> list[Tick]:
        """Round changes, at least `gap` apart."""
        ticks = [Tick(self.position(1), "0")]
        for ratio in (*_LARGER_TICKS, *_SMALLER_TICKS):
            position = self.position(ratio)
            if 0.02 < position < 0.98 and all(abs(position - tick.position) >= gap for tick in ticks):
                label = numbers.change(ratio).replace(".00", "").replace(".0", "")
                ticks.append(Tick(position, label))
        return ticks


def threshold_band(threshold: float | None) -> tuple[float, float]:
    limit = 1 + (threshold or 0)
    return 1 / limit, limit


def _warp(ratio: float) -> float:
    return math.asinh(math.log(min(max(ratio, 1 / _FURTHEST), _FURTHEST)) / _LINEAR_WITHIN)
