"""The search itself. It knows positions on a line and noisy readings, and nothing of commits or clocks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Literal

from harness.rounds.budget import OutOfTime

_MOST_READINGS = 3  # of one close call
_OVERSHOOT = 1.75  # a level above this holds some other change, which is undone later
_SETTLED = 0.15  # a level this near to an end's counts as that end's


@dataclass(frozen=True)
class Portion:
    """How much worse one position is than another. The change from the first to the last is 1."""

    share: float
    margin: float = 0.0


@dataclass(frozen=True)
class SearchEnd:
    """The change lies after `start`, and no later than `stop`."""

    kind: Literal["step", "gradual", "unconfirmed", "out-of-time"]
    start: int
    stop: int
    share: float = 1.0


Read = Callable[[int, int], Portion | None]  # None: the second position cannot be measured
Span = tuple[int, int]


class Search:
    """Every level is read against position 0, so one wrong reading spoils no other and can be taken back."""

    def __init__(self, count: int, read: Read, smallest: float) -> None:
        """A rise of less than `smallest` is not a step."""
        self._read = read
        self._smallest = smallest
        self._last = count - 1
        self._levels = {0: 0.0, self._last: 1.0}
        self._skipped: set[int] = set()
        self._cleared: set[Span] = set()

    def run(self) -> SearchEnd:
        try:
            while span := self._undoing() or self._steepest():
                if (middle := self._middle(span)) is not None:
                    self._place(middle)
                elif step := self._confirm(span):
                    return step
        except OutOfTime:
            return SearchEnd("out-of-time", *self._extent())
        between = any(_SETTLED < level < 1 - _SETTLED for level in self._levels.values())
        return SearchEnd("gradual" if between else "unconfirmed", *self._extent())

    def _lasting(self) -> dict[int, float]:
        """The part of each level that no later position takes back."""
        backwards = sorted(self._levels, reverse=True)
        lowest = accumulate((max(self._levels[position], 0.0) for position in backwards), min)
        return dict(sorted(zip(backwards, lowest, strict=True)))

    def _undoing(self) -> Span | None:
        """Where an overshoot ends. If all of it is undone there, the cause comes later."""
        for start, stop in pairwise(sorted(self._levels)):
            if self._levels[start] > _OVERSHOOT >= self._levels[stop] >= 0.5 and self._middle((start, stop)):
                return start, stop
        return None

    def _steepest(self) -> Span | None:
        lasting = self._lasting()
        rises = {(a, b): lasting[b] - lasting[a] for a, b in pairwise(lasting) if (a, b) not in self._cleared}
        steep = [span for span, rise in rises.items() if rise >= self._smallest]
        return max(steep, key=rises.__getitem__, default=None)

    def _middle(self, span: Span) -> int | None:
        untried = (position for position in range(span[0] + 1, span[1]) if position not in self._skipped)
        return min(untried, key=lambda position: abs(2 * position - sum(span)), default=None)

    def _place(self, position: int) -> None:
        if reading := self._settle((0, position), 0.5):
            self._levels[position] = reading.share
        else:
            self._levels.pop(position, None)
            self._skipped.add(position)

    def _confirm(self, span: Span) -> SearchEnd | None:
        reading = self._settle(span, self._smallest)
        if reading and reading.share >= self._smallest and reading.share > reading.margin:
            return SearchEnd("step", *span, reading.share)
        self._cleared.add(span)
        # One of these two levels was wrong.
        for position in sorted(set(span) - {0, self._last}):
            self._place(position)
        return None

    def _settle(self, span: Span, boundary: float) -> Portion | None:
        """Read again for as long as the answer could lie on either side of `boundary`."""
        readings: list[Portion] = []
        pooled = None
        while len(readings) < _MOST_READINGS and (reading := self._read(*span)):
            readings.append(reading)
            margin = math.hypot(*(each.margin for each in readings)) / len(readings)
            pooled = Portion(fmean(each.share for each in readings), margin)
            if abs(pooled.share - boundary) >= margin:
                break
        return pooled

    def _extent(self) -> Span:
        lasting = self._lasting()
        start = max(p for p, level in lasting.items() if level <= _SETTLED and p != self._last)
        return start, min(p for p, level in lasting.items() if level >= 1 - _SETTLED or p == self._last)
