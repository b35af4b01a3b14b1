"""The figures that benchstat would show for an unpaired run."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, repeat, takewhile

import numpy as np
from msgspec.structs import replace

from harness.comparison.estimates import estimates, ratios
from harness.comparison.table_model import Cell, CellChange, Column, Geomean, Table
from harness.runs.model import Run, Series
from harness.runs.units import GO_UNITS
from harness.stats.unpaired import CONFIDENCE, Floats, finite_or_none, relative_spreads, u_tests

ALPHA = 0.05

_SAMPLES_FOR_TEST = 4
_FEW_FOR_TEST = (f"need >= {_SAMPLES_FOR_TEST} samples to detect a difference at alpha level {ALPHA}",)
_ALL_EQUAL = ("all samples are equal",)
_NOT_EXACT = "exact distribution expected, but values range from {:.15g} to {:.15g}"
# By whether a cell has samples, and whether it has an interval.
_FOOTNOTES: dict[tuple[bool, bool], tuple[str, ...]] = {
    (True, True): (),
    (True, False): (f"need >= 6 samples for confidence interval at level {CONFIDENCE}",),
    (False, True): ("no samples: the tool's own interval is shown",),
    (False, False): ("the file gives no spread",),
}
_UNIT_WORD = re.compile(r"([*/\s-]*)([^*/\s-]*)")


def benchstat_tables(run: Run) -> list[Table]:
    groups: dict[frozenset[tuple[str, str]], dict[str, tuple[list[str], list[Series]]]] = {}
    contexts = {}
    for case in run.cases:
        key = frozenset(case.context.items())
        if key not in groups:
            groups[key], contexts[key] = {}, case.context
        by_metric = groups[key]
        for series in case.series:
            if series.metric not in by_metric:
                by_metric[series.metric] = ([], [])
            names, all_series = by_metric[series.metric]
            names.append(case.tools_name)
            all_series.append(series)
    labels = _short_labels([side.label for side in run.sides])
    return [_table(contexts[key], *group, labels) for key in groups for group in groups[key].values()]


def _short_labels(labels: list[str]) -> list[str]:
    """Without the folders that all of them share, which would only widen the columns."""
    folders = [label.rstrip("/").split("/")[:-1] for label in labels]
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    return [label.split("/", shared)[-1] for label in labels]


def _table(context: dict[str, str], names: list[str], all_series: list[Series], labels: list[str]) -> Table:
    metric = all_series[0].metric
    unit, factor = (_tidy(GO_UNITS[metric][0])[0], 1.0) if metric in GO_UNITS else _tidy(metric)
    if factor != 1:
        all_series = [_scaled(series, factor) for series in all_series]
    found = {side: estimates(all_series, side) for side in range(len(labels))}
    found = {side: rows for side, rows in found.items() if not np.isnan(rows[:, 0]).all()}
    columns = []
    first = min(found, default=0)
    for side, rows in found.items():
        changes = repeat(None) if side == first else _changes(all_series, (first, side), found[first], rows)
        cells = _cells(all_series, side, rows, changes)
        base_centers = None if side == first else found[first][:, 0]
        columns.append(Column(labels[side], cells, _geomean(rows[:, 0], base_centers)))
    return Table(context, unit, names, columns)


@lru_cache(maxsize=1024)
def _tidy(unit: str) -> tuple[str, float]:
    """`ns` and `MB` above the line become `sec` and `B`, so that a prefix can scale them."""
    tidied, factor, below = "", 1.0, False
    for separator, word in _UNIT_WORD.findall(unit):
        below = separator.rfind("/") > separator.rfind("*") or (below and "*" not in separator)
        if not below and word in ("ns", "MB"):
            word, factor = ("sec", factor / 1e9) if word == "ns" else ("B", factor * 1e6)
        tidied += separator + word
    return tidied if factor != 1 else unit, factor


def _scaled(series: Series, factor: float) -> Series:
    summaries = [
        found
        and replace(
            found,
            center=found.center * factor,
            low=found.low and found.low * factor,
            high=found.high and found.high * factor,
        )
        for found in series.summaries
    ]
    return replace(
        series, values=[[value * factor for value in side] for side in series.values], summaries=summaries
    )


def _cells(
    all_series: list[Series], side: int, rows: Floats, changes: Iterable[CellChange | None]
) -> list[Cell | None]:
    center, low, high = rows.T
    bounded = np.isfinite(low)
    sampled = np.array([bool(series.values[side]) for series in all_series])
    footnotes = [_FOOTNOTES[kind] for kind in zip(sampled.tolist(), bounded.tolist(), strict=True)]
    for at in np.flatnonzero(sampled & bounded & (low != high)).tolist():
        if all_series[at].exact:
            footnotes[at] = (_NOT_EXACT.format(low[at], high[at]),)
    spreads = np.where(bounded, relative_spreads(center, low, high), np.inf)
    cells: list[Cell | None] = list(map(Cell, center.tolist(), spreads.tolist(), footnotes, changes))
    for at in np.flatnonzero(np.isnan(center)).tolist():
        cells[at] = None
    return cells


def _changes(
    all_series: list[Series], sides: tuple[int, int], base: Floats, head: Floats
) -> list[CellChange | None]:
    bases, heads = ([series.values[side] for series in all_series] for side in sides)
    sizes = np.array([list(map(len, bases)), list(map(len, heads))])
    exact = np.array([series.exact for series in all_series])
    tested = sizes.all(axis=0) & ~exact
    p_values = np.full(len(all_series), None)
    p_values[tested] = found = u_tests(list(compress(bases, tested)), list(compress(heads, tested)))
    overlap = (head[:, 1] <= base[:, 2]) & (base[:, 1] <= head[:, 2]) & np.isfinite(base + head).all(axis=1)
    significant = exact | ~overlap
    significant[tested] = found <= ALPHA
    p_values[np.flatnonzero(tested)[np.isnan(found)]] = math.nan  # one object, which the cache can match
    shown = finite_or_none(np.where(significant, ratios(base[:, 0], head[:, 0]), np.nan))
    changes: list[CellChange | None] = list(
        map(_change, shown, significant.tolist(), p_values, *sizes.tolist())
    )
    for at in np.flatnonzero(np.isnan(base[:, 0])).tolist():
        changes[at] = None
    return changes


@lru_cache(maxsize=4096)  # most rows of a large table are `~`, with one of a few p-values
def _change(
    ratio: float | None, significant: bool, p_value: float | None, base: int, head: int
) -> CellChange:
    if p_value is not None and math.isnan(p_value):
        return CellChange(None, False, 1.0, (base, head), _ALL_EQUAL)
    few = p_value is not None and not significant and max(base, head) < _SAMPLES_FOR_TEST
    return CellChange(ratio, significant, p_value, (base, head), _FEW_FOR_TEST if few else ())


def _geomean(centers: Floats, base_centers: Floats | None) -> Geomean:
    present = ~np.isnan(centers)
    center, ratio = _geometric_mean(centers[present]), None
    footnotes = [] if center else ["summaries must be >0 to compute geomean"]
    if base_centers is not None:
        in_base = ~np.isnan(base_centers)
        if (in_base & ~present).any():
            footnotes.insert(0, "benchmark set differs from baseline; geomeans may not be comparable")
        changes = ratios(base_centers, centers)[in_base & present]
        if np.isfinite(changes).all() and not (ratio := _geometric_mean(changes)):
            footnotes.append("ratios must be >0 to compute geomean")
    return Geomean(center, ratio, tuple(footnotes))


def _geometric_mean(values: Floats) -> float | None:
    return math.exp(np.log(values).mean()) if len(values) and values.min() > 0 else None
