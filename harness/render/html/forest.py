"""The forest plot: every change with its interval, against its threshold."""

from dataclasses import dataclass

from markupsafe import Markup

from harness.comparison.model import Row
from harness.render.html.scale import RatioScale, Tick, threshold_band
from harness.render.html.sketch import Sketch
from harness.render.wording import is_undecided, row_ratio
from harness.runs.model import TIME

_MOST_ROWS = 300
_OPEN_ROWS = (12, 30)  # at least, and at most
_COLOURS = {"regressed": "bad", "improved": "good", "inconclusive": "warn", "unchanged": "muted"}


@dataclass(frozen=True)
class Panel:
    rows: list[Row]
    svg: Markup


@dataclass(frozen=True)
class Forest:
    panels: list[Panel]  # the second is folded
    ticks: list[Tick]
    lower_is_better: bool
    left_out: int


def forest(rows: list[Row]) -> Forest | None:
    """What moved or is undecided, on any metric, and then the timings that did not move."""
    measured = [row for row in rows if row.verdict in _COLOURS and row_ratio(row) is not None]
    moved = sorted((row for row in measured if row.verdict != "unchanged"), key=is_undecided)
    level = [row for row in measured if row.verdict == "unchanged"]
    candidates = moved + ([row for row in level if row.metric == TIME] or level)
    if not candidates:
        return None
    plotted = candidates[:_MOST_ROWS]
    scale = RatioScale(ratio for row in plotted for ratio in _extent(row))
    ticks = scale.ticks(gap=0.17)
    fold = min(max(len(moved), _OPEN_ROWS[0]), _OPEN_ROWS[1])
    parts = [plotted] if len(plotted) <= fold + 2 else [plotted[:fold], plotted[fold:]]
    return Forest(
        panels=[Panel(part, _draw(part, scale, ticks)) for part in parts],
        ticks=ticks,
        lower_is_better=all(row.better == "lower" for row in plotted),
        left_out=len(candidates) - len(plotted),
    )


def _extent(row: Row) -> tuple[float, ...]:
    ratio = row.ratio or 1
    # A huge interval runs off the edge, rather than squeeze all the others.
    interval = (min(max(bound, ratio / 2), ratio * 2) for bound in row.interval or ())
    return (ratio, *interval, *threshold_band(row.threshold))


def _draw(rows: list[Row], scale: RatioScale, ticks: list[Tick]) -> Markup:
    place, height = scale.position, 1 / len(rows)
    lanes = [(row, 1 - (index + 0.5) * height) for index, row in enumerate(rows)]
    sketch = Sketch()
    bands = [(threshold_band(row.threshold), y - height / 2) for row, y in lanes]
    sketch.boxes((((place(low), y), (place(high), y + height)) for (low, high), y in bands), "band")
    sketch.lines((((tick.position, 0), (tick.position, 1)) for tick in ticks), "line")
    sketch.lines([((place(1), 0), (place(1), 1))], "muted")
    for verdict, colour in _COLOURS.items():
        chosen = [(row, y) for row, y in lanes if row.verdict == verdict]
        intervals = [(row.interval, y) for row, y in chosen if row.interval]
        sketch.lines((((place(low), y), (place(high), y)) for (low, high), y in intervals), colour, 2.5)
        sketch.dots(((place(row_ratio(row) or 0), y) for row, y in chosen), colour, 9)
    return sketch.svg("The change of each row with its 95% interval. The figures are beside it as text.")
