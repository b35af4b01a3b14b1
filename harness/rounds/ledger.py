"""What the rounds so far have found out about one case."""

import threading
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import structs

from harness.comparison.paired import paired_row
from harness.runs.model import Case, Series

Standing = Literal["decided", "open", "suspect"]


class Ledger:
    """Rounds finish in any order, on several threads. They count in twos, one with each side first."""

    def __init__(self, case: Case, rows: int, min_rounds: int = 0) -> None:
        self.case = case
        self.lock = threading.RLock()
        self._rows = rows
        self._min_rounds = min_rounds
        self._rounds: dict[str, dict[int, Sequence[float]]] = {}

    @property
    def healthy(self) -> bool:
        return all(outcome.state == "ok" for outcome in self.case.outcomes)

    def record(self, number: int, values: Mapping[str, Sequence[float]]) -> None:
        """`values` has each metric's value on each side."""
        with self.lock:
            for metric, pair in values.items():
                self._rounds.setdefault(metric, {})[number] = pair

    def _filled(self, series: Series, balanced: bool) -> Series:
        rounds = self._rounds.get(series.metric, {})
        numbers = [number for number in sorted(rounds) if not balanced or number ^ 1 in rounds] or list(
            rounds
        )[:1]
        sides = range(len(self.case.outcomes))
        return structs.replace(
            series, values=[[rounds[number][side] for number in numbers] for side in sides]
        )

    def standing(self, metrics: Sequence[str], balanced: bool = True) -> list[Standing]:
        """One for each of those metrics that the case has."""
        standings: list[Standing] = []
        for series in self.case.series:
            if series.metric in metrics:
                row = paired_row(self.case, self._filled(series, balanced), self._rows)
                settled = row.verdict != "inconclusive" and row.samples[0] >= self._min_rounds
                decided = settled or not self.healthy
                standings.append("decided" if decided else "suspect" if row.suspect else "open")
        return standings

    def result(self, unbalanced: Sequence[str] = ()) -> Case:
        series = [self._filled(series, series.metric not in unbalanced) for series in self.case.series]
        return structs.replace(self.case, series=series if self.healthy else [])
