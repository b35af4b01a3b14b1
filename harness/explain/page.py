"""Lays out a differential flame graph for `reports/comparison/profiles.html`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.comparison.model import Comparison
from harness.explain.model import Flame, Profile
from harness.explain.report import basis, gain_share
from harness.render.html.report import render_html


@dataclass(frozen=True)
class Box:
    flame: Flame
    label: str
    depth: int
    left: float  # this and `width` are fractions of head's total
    width: float
    heat: float  # the function's own gain, from -1 to 1, as a fraction of the largest change


def explanation_page(comparison: Comparison, profiles: Sequence[Profile]) -> str:
    views = [(profile, boxes(profile.flame)) for profile in profiles]
    return render_html(comparison, profiles=views, basis=basis, gain_share=gain_share)


def boxes(whole: Flame) -> list[Box]:
    total, largest = whole.cost or 1.0, _largest_change(whole) or 1.0

    def place(flame: Flame, depth: int, left: float) -> Iterator[Box]:
        yield Box(flame, _label(flame.function), depth, left, flame.cost / total, flame.gain / largest)
        for child in flame.children:
            yield from place(child, depth + 1, left)
            left += child.cost / total

    return list(place(whole, 0, 0.0))


def _largest_change(flame: Flame) -> float:
    return max([abs(flame.gain), *map(_largest_change, flame.children)])


def _label(name: str) -> str:
    """The end of a native name, which is the part that tells it from its neighbours."""
    return "::".join(re.sub(r" as [^<>]*>", "", name).split("::")[-2:]).lstrip("<&") if "::" in name else name
