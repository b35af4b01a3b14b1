"""Lays out a differential flame graph for `reports/comparison/profiles.html`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.comparison.model import Comparison
from harness.explain.model import Flame, Profile
from harness.render.explain import basis, gain_share
from harness.render.html.report import render_html


@dataclass(frozen=True)
class Box:
    flame: Flame
    label: str
    depth: int
    left: float  # this and `width` are fractions of head's total
    width: float
    heat: float  # from -1, all of it lost, to 1, all of it gained


def explanation_page(comparison: Comparison, profiles: Sequence[Profile]) -> str:
    views = [(profile, list(_boxes(profile.flame, profile.head or 1.0))) for profile in profiles]
    return render_html(comparison, profiles=views, basis=basis, gain_share=gain_share)


def _boxes(flame: Flame, total: float, depth: int = 0, left: float = 0.0) -> Iterator[Box]:
    heat = (flame.head - flame.base) / (max(flame.head, flame.base) or 1.0)
    yield Box(flame, _label(flame.function), depth, left, flame.cost / total, heat)
    for child in flame.children:
        yield from _boxes(child, total, depth + 1, left)
        left += child.cost / total


def _label(name: str) -> str:
    """The end of a native name, which is the part that tells it from its neighbours."""
    return "::".join(re.sub(r" as [^<>]*>", "", name).split("::")[-2:]).lstrip("<&") if "::" in name else name
