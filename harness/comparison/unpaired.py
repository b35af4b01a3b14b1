"""Verdicts for a run whose sides were recorded separately: the last side against the first."""

from collections import defaultdict

import numpy as np

from harness.comparison.estimates import estimates, is_recorded, ratios
from harness.comparison.model import Row, Verdict
from harness.runs.model import ALARMING, MEMORY_FLOOR, PEAK_MEMORY, RETAINED_MEMORY, Case, Run, Series
from harness.stats.paired import MARGIN
from harness.stats.unpaired import Floats, finite_or_none, relative_spreads, u_tests
from harness.stats.unpaired_shift import Flags, Shifts, sample_shifts, summary_shifts

NO_SPREAD = (
    "A side has one value and no spread. Record six or more: go test -count=6, "
    "--benchmark_repetitions=6, hyperfine --runs 6, or several runs appended to one file."
)

_RULED_OUT = 0.20  # separate recordings are rarely precise enough to rule out less
_VERDICTS: list[Verdict] = ["added", "removed", "regressed", "improved", "unchanged", "inconclusive"]


def unpaired_rows(run: Run) -> list[Row]:
    """A row for each metric of each case that worked on both sides, grouped by metric."""
    groups: dict[str, tuple[list[Case], list[Series]]] = defaultdict(lambda: ([], []))
    noisy_rows = 0
    for case in run.cases:
        if case.outcomes[0].state == case.outcomes[-1].state == "ok":
            for series in case.series:
                if is_recorded(series, 0) or is_recorded(series, -1):
                    cases, all_series = groups[series.metric]
                    cases.append(case)
                    all_series.append(series)
                    noisy_rows += not _is_constant(series)
    return [row for group in groups.values() for row in _metric_rows(*group, max(noisy_rows, 1))]


def _is_constant(series: Series) -> bool:
    """A row that did not vary at all, as counts of allocations seldom do, cannot raise a false alarm."""
    values = series.values[0] + series.values[-1]
    return not series.summaries and values.count(values[0]) == len(values)


def _metric_rows(cases: list[Case], all_series: list[Series], noisy_rows: int) -> list[Row]:
    base, head = estimates(all_series, 0), estimates(all_series, -1)
    sizes = [[len(series.values[side]) for series in all_series] for side in (0, -1)]
    exact = np.array([series.exact for series in all_series])
    ratio = ratios(base[:, 0], head[:, 0])
    sampled = (np.min(sizes, axis=0) > 1) & ~exact
    shifts, has_spread, p_values = _shifts(all_series, base, head, sampled, noisy_rows)
    shifts.low[exact] = shifts.high[exact] = ratio[exact]
    shifts.certain[exact] = has_spread[exact] = True
    verdicts, suspect, could_hide = _decide(all_series, base[:, 0], head[:, 0], shifts, has_spread)

    intervals = _intervals(ratio, shifts, base[:, 0])
    olds, news, changes, hidden, p_list = map(
        finite_or_none, (base[:, 0], head[:, 0], ratio, could_hide, p_values)
    )
    base_spreads, head_spreads = (finite_or_none(relative_spreads(*side.T)) for side in (base, head))
    samples = list(zip(*sizes, strict=True))
    suspects, spread_known = suspect.tolist(), has_spread.tolist()
    return [
        Row(
            name=cases[at].name,
            metric=series.metric,
            unit=series.unit,
            base=olds[at],
            head=news[at],
            ratio=changes[at],
            interval=intervals[at],
            samples=samples[at],
            verdict=verdicts[at],
            better=series.better,
            threshold=series.threshold,
            spread=(base_spreads[at], head_spreads[at]),
            could_hide=hidden[at],
            suspect=suspects[at],
            p_value=p_list[at],
            detail="" if spread_known[at] or verdicts[at] != "inconclusive" else NO_SPREAD,
        )
        for at, series in enumerate(all_series)
    ]


def _intervals(ratio: Floats, shifts: Shifts, base: Floats) -> list[tuple[float, float] | None]:
    # Welch's interval is that of the means, so it is widened where it misses the ratio of the medians.
    low, high = np.minimum(shifts.low, ratio), np.maximum(shifts.high, ratio)
    known = np.isfinite(low) & np.isfinite(high) & (base >= 0)
    bounds = zip(low[known].tolist(), high[known].tolist(), strict=True)
    return [next(bounds) if is_known else None for is_known in known.tolist()]


def _shifts(
    all_series: list[Series], base: Floats, head: Floats, sampled: Flags, noisy_rows: int
) -> tuple[Shifts, Flags, Floats]:
    """How each row moved, whether it had a spread to judge by, and its U test."""
    shifts = summary_shifts(base, head, noisy_rows)
    has_spread = np.isfinite(base + head).all(axis=1) | sampled
    p_values = np.full(len(all_series), np.nan)
    if positions := np.flatnonzero(sampled).tolist():
        bases, heads = ([all_series[at].values[side] for at in positions] for side in (0, -1))
        p_values[sampled] = np.minimum(np.nan_to_num(u_tests(bases, heads), nan=1.0), 1)
        for column, part in zip(
            shifts, sample_shifts(bases, heads, p_values[sampled], noisy_rows), strict=True
        ):
            column[sampled] = part
    return shifts, has_spread, p_values


def _decide(
    all_series: list[Series], base: Floats, head: Floats, shifts: Shifts, has_spread: Flags
) -> tuple[list[Verdict], Flags, Floats]:
    """Each row's verdict, whether it is suspect, and the worsening that an inconclusive one could hide."""
    threshold = np.array([series.threshold for series in all_series])
    higher = np.array([series.better == "higher" for series in all_series])
    floor = MEMORY_FLOOR if all_series[0].metric in (PEAK_MEMORY, RETAINED_MEMORY) else 0.0
    with np.errstate(all="ignore"):
        # A rate that halves is as bad as a time that doubles.
        before, after = np.where(higher, head, base), np.where(higher, base, head)
        worsening = np.where(base == head, 0.0, (after - before) / np.abs(before))
        worst = np.where(higher, 1 / shifts.low, shifts.high) - 1
        best = np.where(higher, 1 / shifts.high, shifts.low) - 1
    matters = (np.abs(worsening) >= threshold * (1 - 1e-9)) & (np.abs(head - base) >= floor)
    moved = shifts.certain & matters
    hinted = matters & ((best > 0) | (worst < 0))
    bounded = worst < np.maximum(MARGIN * threshold, _RULED_OUT)
    negligible = (np.abs(head - base) < floor) | ((base == 0) & (head == 0))
    alarming = (worsening >= ALARMING * (1 - 1e-9)) & ~negligible
    conditions = [
        np.isnan(base),
        np.isnan(head),
        moved & (worsening > 0),
        moved,
        has_spread & ~hinted & ~(alarming & matters) & (bounded | negligible),
    ]
    choice = np.select(conditions, range(len(conditions)), len(conditions))
    undecided = choice == len(conditions)
    suspect = undecided & alarming
    could_hide = np.where(undecided & has_spread, np.maximum(worst, 0), np.nan)
    return [_VERDICTS[index] for index in choice.tolist()], suspect, could_hide
