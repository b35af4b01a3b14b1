"""One case's two plots: the change in each round, and along the input."""

from dataclasses import dataclass
from itertools import accumulate

from markupsafe import Markup

from harness.comparison.model import CaseDetail, Row
from harness.render import numbers
from harness.render.html.scale import RatioScale, Tick, threshold_band
from harness.render.html.sketch import Sketch


@dataclass(frozen=True)
class Plot:
    svg: Markup
    ticks: list[Tick]
    pins: list[Tick]  # labels along the top


def rounds_plot(row: Row) -> Plot:
    ratios = row.round_ratios
    sketch, scale, ticks = _frame(row, ratios)
    if row.ratio is not None:
        sketch.lines([((0, scale.position(row.ratio)), (1, scale.position(row.ratio)))], "accent", 1.5)
    points = [((index + 0.5) / len(ratios), scale.position(ratio)) for index, ratio in enumerate(ratios)]
    sketch.dots(points, "ink", 6)
    return Plot(sketch.svg(f"{len(ratios)} rounds, {_span(ratios)}"), ticks, [])


def stretches_plot(row: Row, detail: CaseDetail, quoted: int) -> Plot:
    """A bar is as wide as its share of base's time, so its area is about the time that it gained."""
    ratios = [stretch.ratio for stretch in detail.stretches]
    sketch, scale, ticks = _frame(row, ratios)
    ranks = {stretch.start: rank for rank, stretch in enumerate(detail.worst_stretches[:quoted], 1)}
    edges = [0.0, *accumulate(stretch.share for stretch in detail.stretches)]
    plain, worst, pins = [], [], []
    for stretch, left, right in zip(detail.stretches, edges, edges[1:], strict=False):
        gap = min(0.002, (right - left) / 4)
        bar = ((left + gap, scale.position(1)), (right - gap, scale.position(stretch.ratio)))
        if stretch.start in ranks:
            worst.append(bar)
            pins.append(Tick((left + right) / 2, str(ranks[stretch.start])))
        else:
            plain.append(bar)
    sketch.boxes(plain, "accent")
    sketch.boxes(worst, "bad")
    return Plot(sketch.svg(f"{len(ratios)} stretches of the input, {_span(ratios)}"), ticks, pins)


def _frame(row: Row, ratios: list[float]) -> tuple[Sketch, RatioScale, list[Tick]]:
    low, high = threshold_band(row.threshold)
    scale = RatioScale([*ratios, low, high])
    ticks = scale.ticks(gap=0.14)
    sketch = Sketch()
    sketch.boxes([((0, scale.position(low)), (1, scale.position(high)))], "band")
    sketch.lines((((0, tick.position), (1, tick.position)) for tick in ticks), "line")
    sketch.lines([((0, scale.position(1)), (1, scale.position(1)))], "muted")
    return sketch, scale, ticks


def _span(ratios: list[float]) -> str:
    return f"within {numbers.interval((min(ratios), max(ratios)))}"
