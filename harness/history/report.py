"""A history as text, JSON and CSV."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec import structs

from harness.comparison.model import BLOCKING
from harness.history.model import History, HistoryFinding, Trend
from harness.render import numbers, wording
from harness.render.csv import as_table, table_as_csv, text_cell
from harness.render.json import as_json
from harness.render.terminal import aligned, paragraphs
from harness.runs.model import THRESHOLD

if TYPE_CHECKING:
    import pandas

SCHEMA = 1
_LISTED = 40
_SPARKS = "▁▂▃▄▅▆▇█"
_SPARK_WIDTH = 24
_COLUMNS = (
    *("commit", "date", "subject", "name", "metric", "unit", "segment", "value"),
    *("level", "level_low", "level_high"),
    *("parent", "parent_verdict", "parent_ratio", "parent_low", "parent_high"),
    *("anchor", "anchor_verdict", "anchor_ratio", "anchor_low", "anchor_high"),
)
_TEXTS = ["commit", "date", "subject", "name", "metric", "unit", "parent", "anchor"]
_LEVELS = ["level", "level_low", "level_high"]
_FIGURES = ["value", "level", *(name for name in _COLUMNS if name.endswith(("_ratio", "_low", "_high")))]
_NO_CHANGE = (None,) * 4
_WORST_FIRST = (*BLOCKING, "inconclusive", "improved")


def what_happened(finding: HistoryFinding) -> str:
    if finding.kind in ("output", "failure"):
        return "output changed" if finding.kind == "output" else "began to fail"
    size = "from 0" if finding.ratio is None else numbers.change(finding.ratio)
    caveat = "(the benchmarks changed too)" if finding.new_workload else ""
    return " ".join(
        filter(None, (finding.metric, finding.kind, size, numbers.interval(finding.interval), caveat))
    )


def shown_trends(history: History) -> list[Trend]:
    """Each case's first metric that has values, and every other in which something moved."""
    shown: dict[str, list[Trend]] = {}
    for trend in history.trends:
        if trend.latest.entry.value is not None and (trend.name not in shown or trend.findings):
            shown.setdefault(trend.name, []).append(trend)
    return [trend for trends in shown.values() for trend in trends]


def worst_first(findings: Iterable[HistoryFinding]) -> list[HistoryFinding]:
    def rank(finding: HistoryFinding) -> tuple[int, float]:
        size = 1.0 if finding.size is None else finding.size
        return _WORST_FIRST.index(finding.verdict), -abs(math.log(size)) if size > 0 else -math.inf

    return sorted(findings, key=rank)


def finding_lines(finding: HistoryFinding) -> list[str]:
    after, at = finding.after, finding.at
    place = f"at {at.label} {at.subject}" if finding.exact else f"after {after.label}, up to {at.label}"
    said = f"{wording.MARKS[finding.verdict]} {finding.name}: {what_happened(finding)} {place}"
    return [said.rstrip(), f"    {finding.command}"]


def history_text(history: History) -> str:
    findings = [
        line for finding in worst_first(history.findings)[:_LISTED] for line in finding_lines(finding)
    ]
    if history.findings[_LISTED:]:
        findings.append(f"and {len(history.findings) - _LISTED} more, which --format json and --html show")
    trends = shown_trends(history)
    table = [("case", "metric", "latest", "since anchor", "trend")]
    for trend in trends:
        value = trend.ended or numbers.quantity(trend.value, trend.unit)
        table.append((trend.name, trend.metric, value, numbers.change(trend.level), _sparkline(trend)))
    notes = [f"{trend.name}: {note}" for trend in trends for note in trend.notes] + history.notes
    if history.unbuilt:
        notes.append(
            f"Could not be measured: {', '.join(point.label for point in history.unbuilt[-_LISTED:])}."
        )
    blocks = [[history.headline], findings, history.doubts, aligned(table) if trends else []]
    return wording.printable(paragraphs([*blocks, list(dict.fromkeys(notes))]))


def _sparkline(trend: Trend) -> str:
    levels = [sample.level for sample in trend.segments[-1] if sample.level]
    levels = levels[:: -max(1, -(-len(levels) // _SPARK_WIDTH))][::-1]
    low = min(levels, default=1.0)
    # Noise must look flat, so the full height is never less than a few thresholds.
    height = max(max(levels, default=1.0) - low, 4 * (trend.threshold or THRESHOLD) * low)
    return "".join(_SPARKS[round((level - low) / height * (len(_SPARKS) - 1))] for level in levels)


def history_json(history: History) -> str:
    cases = [
        {
            "name": trend.name,
            "former_names": trend.former_names,
            "metric": trend.metric,
            "unit": trend.unit,
            "latest": trend.value,
            "level": trend.level,
            "ended": trend.ended,
            "segments": [
                {"first": history.points[s[0].position].id, "last": history.points[s[-1].position].id}
                for s in trend.segments
            ],
            "notes": trend.notes,
        }
        for trend in history.trends
    ]
    document = {"schema": SCHEMA, "headline": history.headline, "findings": history.findings, "cases": cases}
    return as_json(document | {"doubts": history.doubts, "unbuilt": history.unbuilt, "notes": history.notes})


def history_csv(history: History) -> str:
    table = as_table(_COLUMNS, _rows(history))
    table[_TEXTS] = table[_TEXTS].map(cache(text_cell))
    table[_LEVELS] = table[_LEVELS].map(lambda level: level and f"{level:.6g}")
    return table_as_csv(table)


def history_frame(history: History) -> pandas.DataFrame:
    """The CSV's table, with its text as it is, its figures unrounded, and its dates as dates."""
    import pandas

    frame = as_table(_COLUMNS, _rows(history)).astype(dict.fromkeys(_FIGURES, float)).infer_objects()
    frame["date"] = pandas.to_datetime(frame["date"], utc=True, format="ISO8601", errors="coerce")
    frame.attrs["notes"] = history.notes
    return frame


def _rows(history: History) -> Iterator[list[str | float | None]]:
    points = [(point.id, point.date, point.subject) for point in history.points]
    for trend in history.trends:
        case = trend.name, trend.metric, trend.unit
        for number, segment in enumerate(trend.segments, 1):
            for sample in segment:
                entry = sample.entry
                row: list[str | float | None] = [*points[sample.position], *case, number, entry.value]
                row += sample.level, sample.low, sample.high
                for other, change in ((sample.parent, entry.parent), (sample.anchor, entry.anchor)):
                    row += (points[other][0], *(structs.astuple(change) if change else _NO_CHANGE))
                yield row
