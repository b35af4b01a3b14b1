"""Rows of a metric whose better direction is only assumed."""

from harness.comparison.model import Row
from harness.runs.model import ALARMING, Run

OPEN_DIRECTION = (
    "It fell, and its name does not tell whether that is better. Name it as a rate (tokens/s) or a cost "
    "(misses), print 'Unit NAME better=lower' in Go's format, or pass --accept."
)


def doubt_falls(rows: list[Row], run: Run) -> None:
    """A rise has been judged as a cost's is. A fall may be just as bad, so it is no improvement."""
    assumed = {(case.name, series.metric) for case in run.cases for series in case.series if series.assumed}
    for row in rows if assumed else ():
        if (row.name, row.metric) not in assumed or row.base is None or row.head is None:
            continue
        # `unchanged` has ruled out only a rise, so it clears no fall beyond the threshold.
        limit = max(ALARMING, row.threshold or 0) if row.verdict == "unchanged" else ALARMING
        far = row.base - row.head > limit * abs(row.head) * (1 - 1e-9)
        if row.verdict == "improved" or (row.verdict in ("inconclusive", "unchanged") and far):
            row.verdict, row.suspect, row.could_hide, row.detail = "inconclusive", True, None, OPEN_DIRECTION
