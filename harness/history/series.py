"""Joining records into one series for each case and metric."""

from collections import defaultdict
from collections.abc import Sequence

from packaging.version import Version

from harness.history.model import Observation, Trend
from harness.history.records import Point, Record


def ordered_points(records: Sequence[Record]) -> list[Point]:
    points = {point.id: point for record in records for point in (record.anchor, record.parent, record.point)}
    return sorted(points.values(), key=lambda p: Version(p.id) if p.package else (p.depth, p.date, p.id))


def present_names(records: Sequence[Record]) -> dict[tuple[str, str], str]:
    """For each name and workload, what that case is called now. `records` come oldest first.

    A case was renamed if a new name takes over the workload of one that the same record no longer has.
    """
    names: dict[tuple[str, str], str] = {}
    holders: dict[str, str] = {}
    for record in records:
        present = {(entry.name, entry.workload): entry.own for entry in record.entries}
        for (name, workload), own in present.items():
            former = holders.get(workload)
            if not own and former and (name, workload) not in names and (former, workload) not in present:
                renamed = names[former, workload]
                names = {key: name if value == renamed else value for key, value in names.items()}
            names.setdefault((name, workload), name)
            holders[workload] = name
    return names


def make_trends(records: Sequence[Record], points: Sequence[Point]) -> list[Trend]:
    """Of several records of one point and workload, the last that has a value counts."""
    positions = {point.id: position for position, point in enumerate(points)}
    names = present_names(records)
    series = defaultdict[tuple[str, str], dict[str, dict[int, Observation]]](lambda: defaultdict(dict))
    for record in records:
        position, parent, anchor = (positions[p.id] for p in (record.point, record.parent, record.anchor))
        for entry in record.entries:
            segment = series[names[entry.name, entry.workload], entry.metric][entry.workload]
            if entry.value is not None or position not in segment or segment[position].entry.value is None:
                segment[position] = Observation(position, parent, anchor, entry, record.options)

    trends = []
    for (name, metric), by_workload in series.items():
        segments = [[segment[position] for position in sorted(segment)] for segment in by_workload.values()]
        segments.sort(key=lambda segment: segment[-1].position)
        for stretch in comparable(segments):
            _set_levels(stretch)
        samples = [sample for segment in segments for sample in segment]
        latest = next((s for s in reversed(samples) if s.entry.value is not None), samples[-1])
        trends.append(
            Trend(
                name=name,
                former_names=sorted({sample.entry.name for sample in samples} - {name}),
                metric=metric,
                unit=latest.entry.unit,
                threshold=latest.entry.threshold,
                segments=segments,
                latest=latest,
            )
        )
    for case in by_case(trends).values():
        _mark_ended(case)
    return trends


def by_case(trends: Sequence[Trend]) -> dict[str, list[Trend]]:
    cases = defaultdict[str, list[Trend]](list)
    for trend in trends:
        cases[trend.name].append(trend)
    return cases


def _mark_ended(case: list[Trend]) -> None:
    """A failure is recorded under one metric, and ends all of them."""
    lasts = [trend.segments[-1][-1] for trend in case]
    newest = max(sample.position for sample in lasts)
    entries = [sample.entry for sample in lasts if sample.position == newest]
    verdicts = {change.verdict for entry in entries for change in (entry.parent, entry.anchor) if change}
    for trend in case:
        if trend.latest.position < newest or trend.latest.entry.value is None:
            if verdicts & {"failed", "broken"}:
                trend.ended = "fails"
            elif "removed" in verdicts:
                trend.ended = "removed"


def comparable(segments: list[list[Observation]]) -> list[list[Observation]]:
    """The stretches within which levels are compared.

    A project's own benchmarks get a new segment whenever any file that looks like one is edited, which is
    too often to hide creep behind. So theirs are joined, and a finding says when it crosses such an edit.
    """
    if not segments[0][0].entry.own:
        return segments
    joined = {sample.position: sample for segment in segments for sample in segment}
    return [[joined[position] for position in sorted(joined)]]


def _set_levels(segment: list[Observation]) -> None:
    """A later anchor is tied to the first: by its own level if it has one, or else through a parent."""
    known: dict[int, float] = {}
    anchors: dict[int, float] = {}
    previous = None
    for sample in segment:
        entry, change = sample.entry, sample.entry.anchor
        if not (change and change.ratio and change.low and change.high):
            continue
        ratio, low, high = change.ratio, change.low, change.high
        limit = 1 + (entry.threshold or 0)
        if change.verdict == "unchanged" and not 1 / limit <= ratio <= limit:
            ratio, low, high = 1.0, 1 / limit, limit  # a large share of too few bytes to count
        if sample.anchor not in anchors:
            step = (entry.parent and entry.parent.ratio) or 1.0
            through_parent = 1.0 if previous is None else known.get(sample.parent, previous) * step / ratio
            anchors[sample.anchor] = known.get(sample.anchor, through_parent)
        offset = anchors[sample.anchor]
        sample.level, sample.low, sample.high = offset * ratio, offset * low, offset * high
        previous = known[sample.position] = sample.level
