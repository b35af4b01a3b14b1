"""The figures that benchstat would show for an unpaired run."""

import math
import re
from functools import lru_cache
from itertools import takewhile

import numpy as np
from msgspec.structs import replace

from harness.comparison.estimates import estimates, ratios
from harness.comparison.table_model import Cell, Change, Column, Geomean, Table
from harness.runs.model import Run, Series
from harness.runs.units import GO_UNITS
from harness.stats.unpaired import CONFIDENCE, Floats, finite_or_none, relative_spreads, u_tests

ALPHA = 0.05

_FEW_FOR_INTERVAL = (f"need >= 6 samples for confidence interval at level {CONFIDENCE}",)
_SAMPLES_FOR_TEST = 4
_FEW_FOR_TEST = (f"need >= {_SAMPLES_FOR_TEST} samples to detect a difference at alpha level {ALPHA}",)
_ALL_EQUAL = ("all samples are equal",)
_NO_SPREAD = ("the file gives no spread",)
_OWN_INTERVAL = ("no samples: the tool's own interval is shown",)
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
            names.append(case.title if case.title and not case.hash else case.name)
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
        cells = _cells(all_series, side, rows)
        if side != first:
            _add_changes(cells, all_series, (first, side), found[first], rows)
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


def _cells(all_series: list[Series], side: int, rows: Floats) -> list[Cell | None]:
    figures = map(finite_or_none, (*rows.T, relative_spreads(*rows.T)))
    cells: list[Cell | None] = []
    for series, center, low, high, spread in zip(all_series, *figures, strict=True):
        footnotes: tuple[str, ...] = ()
        if not series.values[side]:
            footnotes = _NO_SPREAD if low is None else _OWN_INTERVAL
        elif low is None:
            footnotes = _FEW_FOR_INTERVAL
        elif series.exact and low != high:
            footnotes = (f"exact distribution expected, but values range from {low:.15g} to {high:.15g}",)
        cells.append(None if center is None else Cell(center, low, high, spread, footnotes))
    return cells


def _add_changes(
    cells: list[Cell | None], all_series: list[Series], sides: tuple[int, int], base: Floats, head: Floats
) -> None:
    bases, heads = ([series.values[side] for series in all_series] for side in sides)
    tested = [at for at, series in enumerate(all_series) if bases[at] and heads[at] and not series.exact]
    p_values = dict(
        zip(tested, u_tests([bases[at] for at in tested], [heads[at] for at in tested]).tolist(), strict=True)
    )
    overlap = (
        (head[:, 1] <= base[:, 2]) & (base[:, 1] <= head[:, 2]) & np.isfinite(base + head).all(axis=1)
    ).tolist()
    ratio = finite_or_none(ratios(base[:, 0], head[:, 0]))
    for at in np.flatnonzero(~np.isnan(base[:, 0])).tolist():
        if (cell := cells[at]) is None:
            continue
        sizes = (len(bases[at]), len(heads[at]))
        p_value = p_values.get(at)
        if p_value is None:
            cell.change = Change(ratio[at], all_series[at].exact or not overlap[at], None, sizes)
        elif math.isnan(p_value):
            cell.change = Change(ratio[at], False, 1.0, sizes, _ALL_EQUAL)
        else:
            few = p_value > ALPHA and max(sizes) < _SAMPLES_FOR_TEST
            cell.change = Change(ratio[at], p_value <= ALPHA, p_value, sizes, _FEW_FOR_TEST if few else ())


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
