"""How large a change must be to count."""

from msgspec import Struct

from harness.runs.model import METRICS, THRESHOLD, TIME, WIDE_THRESHOLD
from harness.runs.names import matches
from harness.settings.quantities import percentage

EDITED = " (edited)"  # marks a later definition of a case, which runs beside base's


class Thresholds(Struct, frozen=True):
    general: float | None = None  # from --threshold
    by_case: dict[str, str] = {}  # from harness.toml
    others: list[dict[str, str]] = []  # from the revisions' own, which hold too

    def of(self, case: str, metric: str, threaded: bool = False) -> float:
        name = case.removesuffix(EDITED)
        return min(self._under(table, name, metric, threaded) for table in (self.by_case, *self.others))

    def _under(self, table: dict[str, str], case: str, metric: str, threaded: bool) -> float:
        """A key is a glob of cases, or `GLOB:METRIC`, which sets that one metric exactly. The last wins."""
        chosen = self.general or THRESHOLD
        exact = None
        for key, text in table.items():
            glob, _, named = key.rpartition(":")
            if named == metric and matches(case, [glob]):
                exact = percentage(text)
            elif matches(case, [key]):
                chosen = percentage(text)
        least = METRICS[metric].least_threshold if metric in METRICS else 0.0
        return exact or max(chosen, WIDE_THRESHOLD if threaded and metric == TIME else least)
