"""What the rounds so far have found out about one case."""

import threading
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import structs

from harness.comparison.model import Row
from harness.comparison.paired import is_finding, paired_row
from harness.runs.model import Case, Series
from harness.stats.paired import rows_to_correct_for

Standing = Literal["decided", "open", "suspect"]


class Ledger:
    """Rounds finish in any order, on several threads. They count in twos, one with each side first."""

    def __init__(
        self, case: Case, rows: int, min_rounds: int = 0, findings: set[tuple[str, str]] | None = None
    ) -> None:
        """`findings` is shared by the ledgers of one comparison."""
        self._findings = set() if findings is None else findings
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
        counted = [number for number in sorted(rounds) if not balanced or number ^ 1 in rounds]
        numbers = counted or list(rounds)[:1]
        values = [[rounds[number][side] for number in numbers] for side in range(len(self.case.outcomes))]
        return structs.replace(series, values=values)

    def rows(self, metrics: Sequence[str], balanced: bool = True) -> list[Row]:
        """One for each of those metrics that the case has."""
        wanted = [series for series in self.case.series if series.metric in metrics]
        correction = rows_to_correct_for(self._rows, len(self._findings))
        rows = [paired_row(self.case, self._filled(series, balanced), correction) for series in wanted]
        self._findings.update((row.name, row.metric) for row in rows if is_finding(row))
        return rows

    def standing(self, metrics: Sequence[str], balanced: bool = True) -> list[Standing]:
        def of(row: Row) -> Standing:
            if not self.healthy or (row.verdict != "inconclusive" and row.samples[0] >= self._min_rounds):
                return "decided"
            return "suspect" if row.suspect else "open"

        return list(map(of, self.rows(metrics, balanced)))

    def result(self, unbalanced: Sequence[str] = ()) -> Case:
        series = [self._filled(series, series.metric not in unbalanced) for series in self.case.series]
        return structs.replace(self.case, series=series if self.healthy else [])
