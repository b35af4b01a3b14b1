"""A history as text, JSON and CSV."""

from pathlib import Path

from harness.history.model import Finding, History, Trend
from harness.history.records import Change, Record
from harness.render import numbers, wording
from harness.render.csv import text_cell
from harness.render.json import as_json

SCHEMA = 1
_LISTED = 40
_SPARKS = "▁▂▃▄▅▆▇█"
_SPARK_WIDTH = 24
_UNKNOWN = Change("inconclusive")
_COLUMNS = (
    *(
        "commit",
        "date",
        "subject",
        "name",
        "metric",
        "unit",
        "segment",
        "value",
        "level",
        "level_low",
        "level_high",
    ),
    *(
        f"{side}{part}"
        for side in ("parent", "anchor")
        for part in ("", "_verdict", "_ratio", "_low", "_high")
    ),
)


def describe_record(record: Record, path: Path) -> str:
    flagged = [
        f"{entry.name} {entry.metric} {entry.parent.verdict}"
        for entry in record.entries
        if entry.parent and entry.parent.verdict in ("regressed", "improved", "output-changed", "failed")
    ]
    said = ", ".join(flagged[:3]) + (f" and {len(flagged) - 3} more" if flagged[3:] else "")
    if record.failure:
        said = f"not measured: {wording.cause(record.failure)}"
    elif not record.complete:
        said = f"incomplete: raise --budget. {said}"
    return (
        wording.printable(f"{record.point.label}  {said.strip() or 'nothing flagged'}  ({path.name})") + "\n"
    )


def what_happened(finding: Finding) -> str:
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


def history_text(history: History) -> str:
    lines = [history.headline, ""]
    for finding in history.findings[:_LISTED]:
        after, at = finding.after, finding.at
        place = f"at {at.label} {at.subject}" if finding.exact else f"after {after.label}, up to {at.label}"
        lines.append(
            f"{wording.MARKS[finding.verdict]} {finding.name}: {what_happened(finding)} {place}".rstrip()
        )
        lines += [f"    {finding.command}"] if finding.command else []
    if history.findings[_LISTED:]:
        lines.append(f"and {len(history.findings) - _LISTED} older ones, which --format json and --html show")
    lines += [""] if history.findings else []

    trends = shown_trends(history)
    table = [("case", "metric", "latest", "since anchor", "trend")]
    for trend in trends:
        value = numbers.quantity(trend.latest.entry.value, trend.unit)
        table.append((trend.name, trend.metric, value, numbers.change(trend.latest.level), _sparkline(trend)))
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    notes = [f"{trend.name}: {note}" for trend in trends for note in trend.notes] + history.notes
    if history.unbuilt:
        notes.append(
            f"Could not be measured: {', '.join(point.label for point in history.unbuilt[-_LISTED:])}."
        )
    return wording.printable("\n".join(lines + ([""] if notes else []) + list(dict.fromkeys(notes)))) + "\n"


def _sparkline(trend: Trend) -> str:
    levels = [sample.level for sample in trend.segments[-1] if sample.level]
    levels = levels[:: -max(1, -(-len(levels) // _SPARK_WIDTH))][::-1]
    low = min(levels, default=1.0)
    # Noise must look flat, so the full height is never less than a few thresholds.
    height = max(max(levels, default=1.0) - low, 4 * (trend.threshold or 0.02) * low)
    return "".join(_SPARKS[round((level - low) / height * (len(_SPARKS) - 1))] for level in levels)


def history_json(history: History) -> str:
    cases = [
        {
            "name": trend.name,
            "former_names": trend.former_names,
            "metric": trend.metric,
            "unit": trend.unit,
            "latest": trend.latest.entry.value,
            "level": trend.latest.level,
            "segments": [
                {"first": history.points[s[0].position].id, "last": history.points[s[-1].position].id}
                for s in trend.segments
            ],
            "notes": trend.notes,
        }
        for trend in history.trends
    ]
    document = {"schema": SCHEMA, "headline": history.headline, "findings": history.findings, "cases": cases}
    return as_json(document | {"unbuilt": history.unbuilt, "notes": history.notes})


def history_csv(history: History) -> str:
    import pandas as pd

    points = [tuple(map(text_cell, (point.id, point.date, point.subject))) for point in history.points]
    rows = []
    for trend in history.trends:
        case = tuple(map(text_cell, (trend.name, trend.metric, trend.unit)))
        for number, segment in enumerate(trend.segments, 1):
            for sample in segment:
                entry = sample.entry
                row = [
                    *points[sample.position],
                    *case,
                    number,
                    entry.value,
                    sample.level,
                    sample.low,
                    sample.high,
                ]
                for other, change in ((sample.parent, entry.parent), (sample.anchor, entry.anchor)):
                    figures = change or _UNKNOWN
                    row += [
                        points[other][0],
                        change.verdict if change else None,
                        figures.ratio,
                        figures.low,
                        figures.high,
                    ]
                rows.append(row)
    return pd.DataFrame(rows, columns=list(_COLUMNS)).to_csv(
        index=False, lineterminator="\n", float_format="%.6g"
    )
