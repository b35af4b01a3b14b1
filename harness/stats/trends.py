"""Steps and slow drifts in a series of levels. docs/history.md gives the reasoning.

Levels and changes are logarithms of ratios; errors are their standard errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_WINDOW = 3
# Two installs of the same code differ by this much, and machines disagree on a share of any large ratio.
_ERROR_FLOOR, _MACHINE_SHARE = 0.003, 0.05
# In standard errors. High, because every cut of every series of a history gets a try.
_SIGNIFICANT = 5.0
_OUTLYING = 3.0
_GRID = 16


@dataclass(frozen=True)
class Drift:
    """The level moved by `change` after index `start`, up to index `stop`."""

    start: int
    stop: int
    change: float


def lasting_steps(levels: Floats, claims: dict[int, float], gaps: Sequence[int]) -> list[int]:
    """Those of the claimed steps that the levels around them do not contradict.

    `claims` maps an index to its change against its parent. Before each index in `gaps` lie commits that
    were not recorded. An unknown level is NaN.
    """
    bounds = np.unique([0, len(levels), *claims, *gaps])
    kept = []
    for index, change in claims.items():
        at = int(np.searchsorted(bounds, index))
        before = levels[bounds[max(at - 1, 0)] : index][-_WINDOW:]
        after = levels[index : bounds[at + 1]][:_WINDOW]
        unknown = index in gaps or np.isnan(before).all() or np.isnan(after).all()
        if unknown or not np.isfinite(change) or (np.nanmedian(after) - np.nanmedian(before)) / change >= 0.5:
            kept.append(index)
    return kept


def drifts(levels: Floats, errors: Floats, threshold: float, lone_last: bool = False) -> list[Drift]:
    """Each run of moves in one direction that adds up to `threshold`.

    One reading alone proves nothing, except the last one if `lone_last`.
    """
    if len(levels) < 2:
        return []
    scatter = float(np.median(np.abs(np.diff(levels)))) / 0.954 if len(levels) > 20 else 0.0
    errors = np.hypot(np.maximum(errors, max(_ERROR_FLOOR, scatter)), _MACHINE_SHARE * levels)
    levels, weights = _without_spikes(levels, errors), errors**-2.0
    if not lone_last and abs(levels[-1] - levels[-2]) > threshold:
        levels[-1] = levels[-2]
    bounds = [0, *_cuts(levels, weights, lone_last), len(levels)]
    means = [np.average(levels[a:b], weights=weights[a:b]) for a, b in pairwise(bounds)]
    rises = np.diff(means) > 0
    turns = [0, *(np.flatnonzero(rises[1:] != rises[:-1]) + 1), len(rises)] if len(rises) else []
    found = []
    for first, last in pairwise(turns):
        start, stop = bounds[first], bounds[last + 1]
        ramp = _fit_ramp(levels[start:stop], weights[start:stop])
        if abs(ramp.change) >= threshold:
            found.append(Drift(start + ramp.start, start + ramp.stop, ramp.change))
    return found


def _without_spikes(levels: Floats, errors: Floats) -> Floats:
    medians = levels.copy()
    medians[1:-1] = np.median([levels[:-2], levels[1:-1], levels[2:]], axis=0)
    return np.where(np.abs(levels - medians) > _OUTLYING * errors, medians, levels)


def _cuts(levels: Floats, weights: Floats, lone_last: bool) -> list[int]:
    """Binary segmentation: cut where the two means differ most surely, then look at both parts."""
    cuts, parts = [], [(0, len(levels))]
    while parts:
        start, stop = parts.pop()
        weight, total = np.cumsum(weights[start:stop]), np.cumsum((levels * weights)[start:stop])
        left, right = weight[:-1], weight[-1] - weight[:-1]
        scores = np.abs(total[:-1] / left - (total[-1] - total[:-1]) / right) / np.sqrt(1 / left + 1 / right)
        if stop == len(levels) and not lone_last:
            scores = scores[:-1]
        if len(scores) and scores.max() >= _SIGNIFICANT:
            cuts.append(start + 1 + int(scores.argmax()))
            parts += [(start, cuts[-1]), (cuts[-1], stop)]
    return sorted(cuts)


def _fit_ramp(levels: Floats, weights: Floats) -> Drift:
    """The best fit of flat, then a straight slope, then flat. The grid of its two corners is refined."""
    last = len(levels) - 1
    positions = np.arange(len(levels))
    centred = weights * (levels - np.average(levels, weights=weights))
    ranges = [(0, last - 1), (1, last)]
    while True:
        starts, stops = (np.unique(np.linspace(*ends, _GRID).round().astype(int)) for ends in ranges)
        corners = np.array([(a, b) for a in starts for b in stops if a < b])
        shapes = np.clip((positions - corners[:, :1]) / (corners[:, 1:] - corners[:, :1]), 0, 1)
        variances = shapes**2 @ weights - (shapes @ weights) ** 2 / weights.sum()
        covariances = shapes @ centred
        best = int(np.argmax(covariances**2 / variances))
        start, stop = map(int, corners[best])
        widest = max(high - low for low, high in ranges)
        if widest < _GRID:
            return Drift(start, stop, float(covariances[best] / variances[best]))
        reach = -(-widest // (_GRID - 1))
        ranges = [
            (max(start - reach, 0), min(start + reach, last - 1)),
            (max(stop - reach, 1), min(stop + reach, last)),
        ]
