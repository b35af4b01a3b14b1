"""Arranges a leaderboard for `reports/leaderboard.html`, and draws its bars."""

from markupsafe import Markup

from harness.leaderboard.model import Figure, Leaderboard, Placing, Ranking
from harness.leaderboard.report import columns, content
from harness.render.html.page import render_page
from harness.render.html.sketch import Sketch

_LONGEST_BAR = 0.9  # leaves room for its interval


def render(board: Leaderboard) -> str:
    return render_page(
        "leaderboard.html",
        board=board,
        run=board.run,
        report=content.leaderboard_report(board),
        troubles=content.troubles(board),
        memory_note=content.MEMORY_NOTE,
        columns=columns,
        bars=_bars,
        entries=[{entry.engine: entry for entry in table.entries} for table in board.tables],
    )


def _plotted(entry: Placing) -> Figure | None:
    return entry.bytes_per_second or entry.tokens_per_second or entry.time


def _bars(table: Ranking) -> dict[str, Markup]:
    """A bar for each timed engine, all on one scale from zero."""
    plotted = [(entry, figure) for entry in table.entries if (figure := _plotted(entry))]
    end = max((figure.value for _, figure in plotted), default=1.0) / _LONGEST_BAR
    bars = {}
    for entry, figure in plotted:
        low, high = (min(bound / end, 1.0) for bound in figure.interval)
        sketch = Sketch()
        sketch.boxes([((0, 0.1), (figure.value / end, 0.9))], "accent" if entry.rank else "warn")
        sketch.lines([((low, 0.5), (high, 0.5)), *(((x, 0.25), (x, 0.75)) for x in (low, high))], "ink", 1.5)
        bars[entry.engine] = sketch.svg(f"{columns.lead(entry)}, with its 95% interval")
    return bars
