"""Arranges a history for `reports/history.html`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from markupsafe import Markup

from harness.history.model import History, Observation, Trend
from harness.history.report import shown_trends, what_happened, worst_first
from harness.render import numbers
from harness.render.html.page import render_page
from harness.render.html.scale import RatioScale, Tick, threshold_band
from harness.render.html.sketch import Sketch

# A plot is about this many columns wide. Commits that share a column are drawn as one mark.
_COLUMNS = 300
_DOTTED = 120
_LABELS = 4


@dataclass(frozen=True)
class TrendView:
    trend: Trend
    drawing: Markup
    ticks: list[Tick]


def history_page(history: History, commit_address: str) -> str:
    trends = shown_trends(history)
    points = history.points
    positions = {point.id: position for position, point in enumerate(points)}
    labelled = sorted({(len(points) - 1) * step // (_LABELS - 1) for step in range(_LABELS)})
    address = "" if points[0].package else commit_address
    return render_page(
        "history.html",
        history=history,
        findings=worst_first(history.findings),
        views=[_view(trend, positions) for trend in trends],
        anchors={(trend.name, trend.metric): f"trend-{number}" for number, trend in enumerate(trends)},
        labels=[Tick(_across(position, len(points)), points[position].label) for position in labelled],
        address=address,
        what_happened=what_happened,
        readouts={
            "address": address,
            "points": [(point.id, point.label, point.date[:10], point.subject) for point in points],
            "trends": [dict(_readouts(trend)) for trend in trends],
        },
    )


def _readouts(trend: Trend) -> Iterator[tuple[int, str]]:
    for segment in trend.segments:
        for sample in segment:
            bounds = (sample.low, sample.high) if sample.low and sample.high else None
            value = numbers.quantity(sample.entry.value, trend.unit)
            yield sample.position, f"{numbers.change(sample.level)} {numbers.interval(bounds)} {value}"


def _across(position: float, count: int) -> float:
    return (position + 0.5) / count


def _view(trend: Trend, positions: dict[str, int]) -> TrendView:
    count = len(positions)
    segments = [[sample for sample in segment if sample.level] for segment in trend.segments]
    low, high = threshold_band(trend.threshold)
    scale = RatioScale([low / 1.01, high * 1.01, *(s.level or 1 for segment in segments for s in segment)])
    ticks = scale.ticks(gap=0.13)
    sketch = Sketch()
    sketch.boxes([((0, scale.position(low)), (1, scale.position(high)))], "band")
    sketch.lines((((0, tick.position), (1, tick.position)) for tick in ticks), "line")
    breaks = [_across(segment[0].position - 0.5, count) for segment in trend.segments[1:]]
    sketch.lines((((x, 0), (x, 1)) for x in breaks), "warn", 2)
    for segment in segments:
        _draw_segment(sketch, segment, scale, count)
    for improved, colour in ((False, "bad"), (True, "good")):
        marks = []
        for finding in trend.findings:
            if (finding.verdict == "improved") == improved:
                start, stop = (_across(positions[point.id], count) for point in (finding.after, finding.at))
                marks.append(((stop, 0.0), (stop, 1.0)))
                if not finding.exact:
                    marks += [((start, 0.0), (start, 1.0)), ((start, 1.0), (stop, 1.0))]
        sketch.lines(marks, colour, 1.5)
    return TrendView(trend, sketch.svg(f"{trend.name}: {trend.metric} against the anchor"), ticks)


def _draw_segment(sketch: Sketch, segment: list[Observation], scale: RatioScale, count: int) -> None:
    centres, intervals = [], []
    for _, group in groupby(segment, key=lambda sample: sample.position * _COLUMNS // count):
        samples = sorted(group, key=lambda sample: sample.level or 1)
        middle = samples[len(samples) // 2]
        x = _across(sum(sample.position for sample in samples) / len(samples), count)
        centres.append((x, scale.position(middle.level or 1)))
        bottom, top = (
            min(samples[0].level or 1, middle.low or 1),
            max(samples[-1].level or 1, middle.high or 1),
        )
        intervals.append(((x, scale.position(bottom)), (x, scale.position(top))))
    sketch.lines(intervals, "muted", 1 if count <= _DOTTED else 0.5)
    sketch.lines(pairwise(centres), "accent", 1.5)
    if len(centres) <= _DOTTED:
        sketch.dots(centres, "accent", 5)
