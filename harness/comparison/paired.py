"""A row from one metric's paired rounds."""

import math
from statistics import median

from harness.comparison.model import Row
from harness.runs import model
from harness.runs.model import Case, Series
from harness.stats.paired import COUNTING, MARGIN, TIMING, judge_rounds, rows_to_correct_for, spread

# A smaller move is never a change, however large its ratio. Allocations are per operation.
_SMALLEST_MOVE = {
    model.PEAK_MEMORY: model.MEMORY_FLOOR,
    model.RETAINED_MEMORY: model.MEMORY_FLOOR,
    model.BYTES_ALLOCATED: 1.0,
    model.ALLOCATIONS: 0.05,
}
_OUT_OF_TIME = "The budget ended before this was measured. Raise --budget, or run fewer cases."


def is_finding(row: Row) -> bool:
    return row.verdict in ("regressed", "improved")


def paired_rows(cases: list[Case], planned_rows: int) -> list[Row]:
    measured = [(case, series) for case in cases for series in case.series]
    count = max(planned_rows, len(measured))
    rows = [paired_row(case, series, count) for case, series in measured]
    findings = 0
    # Each finding eases the correction, which may decide further rows.
    while (found := sum(map(is_finding, rows))) > findings:
        findings = found
        correction = rows_to_correct_for(count, findings)
        rows = [
            paired_row(*source, correction) if row.verdict == "inconclusive" else row
            for row, source in zip(rows, measured, strict=True)
        ]
    return rows


def paired_row(case: Case, series: Series, rows: int) -> Row:
    base, head = series.values[0], series.values[-1]
    row = Row(
        name=case.name,
        metric=series.metric,
        unit=series.unit,
        better=series.better,
        threshold=series.threshold,
        samples=(len(base), len(head)),
        verdict="inconclusive",
    )
    if not base:
        row.unreached = True
        row.detail = series.problem or _OUT_OF_TIME
        return row

    row.base, row.head = median(base), median(head)
    row.spread = spread(base), spread(head)
    if min(*base, *head) > 0:
        _judge_ratios(row, [new / old for old, new in zip(base, head, strict=True)], series, rows)
    else:
        _judge_zeros(row, base, head)
    smallest = _SMALLEST_MOVE.get(series.metric, 0)
    if all(abs(new - old) < smallest for old, new in zip(base, head, strict=True)) or (
        abs(row.head - row.base) < smallest and len(base) >= COUNTING.min_rounds
    ):
        row.verdict, row.suspect, row.could_hide = "unchanged", False, None
        row.negligible = abs(row.head - row.base) > series.threshold * row.base
    if case.work and series.metric in model.TIMING_METRICS and row.base and row.head:
        row.throughput, row.throughput_unit = (case.work / row.base, case.work / row.head), case.work_unit
    return row


def _judge_ratios(row: Row, ratios: list[float], series: Series, rows: int) -> None:
    assert row.base is not None
    sign = 1 if series.better == "lower" else -1
    noise = COUNTING if series.exact or series.metric in model.MEMORY_UNITS else TIMING
    judged = judge_rounds([sign * math.log(ratio) for ratio in ratios], series.threshold, rows, noise)
    low, high = sorted(math.exp(sign * bound) for bound in (judged.low, judged.high))
    row.ratio, row.interval, row.round_ratios = math.exp(sign * judged.change), (low, high), ratios
    # Head's own median would carry noise that the pairing has already cancelled.
    row.head = row.base * row.ratio
    row.verdict, row.suspect = judged.finding, judged.suspect
    if judged.finding == "inconclusive":
        ruled_out = judged.high < math.log1p(MARGIN * series.threshold) and -judged.low > judged.high
        row.could_hide = math.expm1(judged.low if ruled_out else judged.high)


def _judge_zeros(row: Row, base: list[float], head: list[float]) -> None:
    """Zero has no logarithm, so a change must show in every round."""
    assert row.base is not None and row.head is not None and row.threshold is not None
    if row.base > 0 or row.base == row.head:
        row.ratio = row.head / row.base if row.base else 1.0
    if abs(row.head - row.base) <= row.threshold * abs(row.base):
        row.verdict = "unchanged"
    elif min(head) > max(base) or max(head) < min(base):
        worse = (row.head > row.base) == (row.better == "lower")
        if len(base) >= COUNTING.min_rounds:
            row.verdict = "regressed" if worse else "improved"
        else:
            row.suspect = worse
