"""One side's centre and interval for many series, from samples, exact values or a tool's own summary."""

from collections import Counter

import numpy as np

from harness.runs.model import Series
from harness.stats.unpaired import Floats, median_intervals


def is_recorded(series: Series, side: int) -> bool:
    return bool(series.values[side] or (series.summaries and series.summaries[side]))


def estimates(all_series: list[Series], side: int) -> Floats:
    """A row of (centre, low, high) a series. An unknown bound is infinite; an unrecorded side is NaN."""
    found = np.column_stack(median_intervals([series.values[side] for series in all_series]))
    for position, series in enumerate(all_series):
        if series.exact and (values := series.values[side]):
            found[position] = Counter(sorted(values)).most_common(1)[0][0], min(values), max(values)
        elif series.summaries and (summary := series.summaries[side]):
            low = -np.inf if summary.low is None else summary.low
            found[position] = summary.center, low, np.inf if summary.high is None else summary.high
    return found


def ratios(base: Floats, head: Floats) -> Floats:
    """Head over base: 1 where they are equal, zeros too, and not finite for growth from zero."""
    with np.errstate(all="ignore"):
        return np.where(base == head, 1.0, head / base)
