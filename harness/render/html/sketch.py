"""Marks on a unit square that stretches to any width.

The page sets the labels around it as HTML, so they stay legible on a phone and can be links. Leaving out
matplotlib's axes also makes a plot about ten times cheaper, and a report has over a hundred.
"""

from collections.abc import Iterable

from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from harness.render.html.svg import COLOURS, figure_to_svg

Point = tuple[float, float]
Segment = tuple[Point, Point]


class Sketch:
    """The origin is at the bottom left. Colours are the names in `COLOURS`, and widths are in pixels."""

    def __init__(self) -> None:
        self._figure = Figure(figsize=(10, 10), frameon=False)

    def boxes(self, corners: Iterable[Segment], colour: str) -> None:
        outlines = [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for (x0, y0), (x1, y1) in corners]
        self._add(outlines, face=COLOURS[colour], edge="none", width=0)

    def lines(self, segments: Iterable[Segment], colour: str, width: float = 1) -> None:
        self._add([list(segment) for segment in segments], face="none", edge=COLOURS[colour], width=width)

    def dots(self, points: Iterable[Point], colour: str, diameter: float) -> None:
        # The round cap of an empty line stays round when the drawing is stretched; a circle would not.
        self.lines(((point, point) for point in points), colour, diameter)

    def svg(self, description: str) -> Markup:
        return figure_to_svg(self._figure, description, stretch=True)

    def _add(self, outlines: list[list[Point]], *, face: str, edge: str, width: float) -> None:
        if not outlines:
            return
        codes = [Path.LINETO if index else Path.MOVETO for points in outlines for index in range(len(points))]
        path = Path([point for points in outlines for point in points], codes)
        path.should_simplify = False  # it would drop the empty lines
        patch = PathPatch(path, facecolor=face, edgecolor=edge, linewidth=width, capstyle="round")
        patch.set_transform(self._figure.transFigure)
        self._figure.add_artist(patch)
