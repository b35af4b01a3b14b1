"""Intervals and ranks from rounds. Values at one index come from one round."""

import math
from collections.abc import Sequence
from itertools import product

from harness.leaderboard.model import Figure
from harness.stats.paired import TIMING, estimate


def figure(values: Sequence[float]) -> Figure:
    result = estimate([math.log(value) for value in values])
    low, high = result.interval(TIMING.floor)
    return Figure(math.exp(result.center), (math.exp(low), math.exp(high)), math.expm1(high - result.center))


def ratios(tops: Sequence[float], bottoms: Sequence[float]) -> list[float]:
    return [top / bottom for top, bottom in zip(tops, bottoms, strict=False)]


def shared_ranks(times: Sequence[Sequence[float]], threshold: float) -> list[int]:
    """Each engine's rank. A new one starts only where all above are clearly faster than all below."""

    def clearly_faster(one: int, other: int) -> bool:
        # Round by round, so that the machine's drift cancels.
        slowdown = figure(ratios(times[other], times[one]))
        return slowdown.value >= 1 + threshold and slowdown.interval[0] > 1

    order = sorted(range(len(times)), key=lambda engine: figure(times[engine]).value)
    ranks, rank = [0] * len(times), 1
    for place, engine in enumerate(order):
        if all(clearly_faster(*pair) for pair in product(order[:place], order[place:])):
            rank = place + 1
        ranks[engine] = rank
    return ranks
