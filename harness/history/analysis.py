"""From records to a judged history."""

from collections.abc import Sequence
from pathlib import Path

from harness.comparison.model import BLOCKING
from harness.errors import HarnessError, suggestion
from harness.history.findings import find_changes
from harness.history.line import on_one_line, read_clone
from harness.history.model import History, HistoryFinding, Observation, Trend
from harness.history.records import Record
from harness.history.series import by_case, make_trends, ordered_points
from harness.phrases import cause, counted, first_of
from harness.runs.model import TIME
from harness.runs.names import check_filters, matches

_NAMED_SEGMENTS = 3
_NOUNS = {"inconclusive": "unexplained fall", "improved": "improvement"}


def of_package(records: Sequence[Record], package: str | None) -> tuple[list[Record], list[str]]:
    """Commits and each package's releases are separate histories. Returns one, and a note on the others."""
    packages = sorted({record.point.package for record in records})
    chosen = packages[0] if package is None else package
    if chosen not in packages:
        others = suggestion(chosen, filter(None, packages)) if any(packages) else "Leave out --package."
        raise HarnessError(f"No release of '{chosen}' is recorded. {others}")
    notes = [
        f"--package {name} shows that package's releases." for name in packages if name not in ("", chosen)
    ]
    return [record for record in records if record.point.package == chosen], notes


def analyse(
    records: Sequence[Record],
    filters: Sequence[str] = (),
    metrics: Sequence[str] = (),
    repository: Path | None = None,
) -> History:
    commits = {record.point.id for record in records}
    records, strays = on_one_line(records, read_clone(repository, records))
    points = ordered_points(records)
    positions = {point.id: position for position, point in enumerate(points)}
    trends = make_trends(records, points)
    cases = by_case(trends)
    trends = _chosen(trends, filters, metrics)
    stray_positions = {positions[stray] for stray in strays if stray in positions}
    for trend in trends:
        trend.findings = find_changes(trend, cases[trend.name], points, stray_positions)
        starts = [segment[0].position for segment in trend.segments[1:]]
        if starts:
            labels = ", ".join(points[start].label for start in starts[-_NAMED_SEGMENTS:])
            trend.notes.append(f"The workload changed {counted(len(starts), 'time')}, last at {labels}.")
        for finding in trend.findings if trend.latest.entry.own else ():
            after, at = positions[finding.after.id], positions[finding.at.id]
            finding.new_workload = any(after < start <= at for start in starts)
        if (anchor := trend.latest.entry.anchor) and anchor.verdict in ("added", "broken"):
            trend.notes.append("The anchor cannot run this case, so creep goes unseen. Pin a newer --anchor.")
    worse = {trend.name for trend in trends if any(map(_is_worse, trend.findings))}
    trends.sort(key=lambda trend: (trend.name not in worse, trend.name, trend.metric != TIME, trend.metric))

    findings = [finding for trend in trends for finding in trend.findings]
    findings.sort(key=lambda finding: -positions[finding.at.id])
    recorded = {record.point.id for record in records}
    built = {record.point.id for record in records if not record.failure}
    unbuilt = [point for point in points if point.id in recorded and point.id not in built]
    newest = max(records, key=lambda record: (positions[record.point.id], not record.failure, record.created))
    if newest.failure:
        for trend in trends:
            trend.ended = trend.ended or "not measured"
    doubts = _doubts(newest, trends)
    extent = counted(len(recorded), "release" if points[0].package else "commit")
    extent += f" of {counted(len({trend.name for trend in trends}), 'case')}" if trends else ""
    found = summary(findings) or ("No verdict" if doubts else "No change found")
    left_out = counted(len(commits - recorded), "recorded commit")
    notes = [f"Left out, as rewritten or on another branch: {left_out}."] if commits - recorded else []
    return History(
        headline=f"{found} in {extent}.",
        points=points,
        trends=trends,
        findings=findings,
        unbuilt=unbuilt,
        notes=notes,
        doubts=doubts,
    )


def _doubts(newest: Record, trends: Sequence[Trend]) -> list[str]:
    label = newest.point.label
    if newest.failure:
        reason = cause(newest.failure).rstrip(".")
        return [f"{label} could not be measured: {reason}. Mend that, and track it again."]
    if not newest.complete:
        return [f"Some cases were not measured at {label}. Track it again, with a larger --budget."]
    undecided = [trend for trend in trends if trend.latest.entry.wide and not trend.ended]
    if not any(_is_decided(sample) for trend in trends for samples in trend.segments for sample in samples):
        undecided = list(trends)
    if names := list(dict.fromkeys(trend.name for trend in undecided)):
        return [f"Undecided: {first_of(names, 3)}. Track {label} with --again, and a larger --budget."]
    return []


def _is_decided(sample: Observation) -> bool:
    anchor = sample.entry.anchor
    change = anchor if anchor and anchor.verdict != "added" else sample.entry.parent
    return change is not None and change.verdict in (*BLOCKING, "unchanged", "improved")


def _chosen(trends: list[Trend], filters: Sequence[str], metrics: Sequence[str]) -> list[Trend]:
    if trends:
        check_filters([name for trend in trends for name in (trend.name, *trend.former_names)], filters)
    recorded = {trend.metric for trend in trends}
    for metric in set(metrics) - recorded:
        raise HarnessError(f"The metric '{metric}' is not recorded. {suggestion(metric, recorded)}")
    return [
        trend
        for trend in trends
        if (not metrics or trend.metric in metrics)
        and (not filters or any(matches(name, filters) for name in (trend.name, *trend.former_names)))
    ]


def _is_worse(finding: HistoryFinding) -> bool:
    return finding.verdict != "improved"


def summary(findings: Sequence[HistoryFinding]) -> str:
    nouns = [_NOUNS.get(finding.verdict, "regression") for finding in findings]
    found = [counted(nouns.count(noun), noun) for noun in ("regression", *_NOUNS.values()) if noun in nouns]
    return " and ".join(found)
