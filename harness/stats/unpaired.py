"""The median's interval and the Mann-Whitney test, by benchstat's conventions, for many samples at once."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Samples = Sequence[Sequence[float]]

CONFIDENCE = 0.95
_EXACT_INTERVAL_LIMIT = 30
_EXACT_TEST_LIMIT = 50
_EXACT_TIED_TEST_LIMIT = 25


def by_size(*sides: Samples) -> Iterator[tuple[NDArray[np.intp], list[Floats]]]:
    """Positions whose samples have the same sizes, and for each side a matrix of one sorted sample a row."""
    if not sides[0]:
        return
    sizes = np.array([np.fromiter(map(len, side), np.intp) for side in sides])
    starts = sizes.cumsum(axis=1) - sizes
    flat = [np.fromiter(chain.from_iterable(side), np.float64) for side in sides]
    order = np.lexsort(sizes)
    for positions in np.split(order, np.flatnonzero(np.diff(sizes[:, order]).any(axis=0)) + 1):
        places = (
            start[positions, None] + np.arange(size)
            for start, size in zip(starts, sizes[:, positions[0]], strict=True)
        )
        yield positions, [np.sort(values[at]) for values, at in zip(flat, places, strict=True)]


def medians(rows: Floats) -> Floats:
    size = rows.shape[1]
    below, above = rows[:, (size - 1) // 2], rows[:, size // 2]
    return below + (above - below) / 2


def median_intervals(samples: Samples) -> tuple[Floats, Floats, Floats]:
    """Each sample's median and the bounds of its interval, infinite below six values; NaN if empty."""
    center, low, high = np.full((3, len(samples)), np.nan)
    for positions, (rows,) in by_size(samples):
        if not rows.size:
            continue
        center[positions] = medians(rows)
        first, last = _interval_ranks(rows.shape[1])
        if first >= 1:
            low[positions], high[positions] = rows[:, first - 1], rows[:, last - 1]
        else:
            low[positions], high[positions] = -np.inf, np.inf
    return center, low, high


def relative_spreads(center: Floats, low: Floats, high: Floats) -> Floats:
    """The wider half of each interval over its centre; not finite where it is unbounded or spans zero."""
    with np.errstate(all="ignore"):
        spread = np.where(center == 0, 0.0, np.maximum(high / center - 1, 1 - low / center))
    one_sign = (np.sign(low) == np.sign(center)) & (np.sign(high) == np.sign(center))
    return np.where(one_sign, spread, np.nan)


def finite_or_none(values: Floats) -> list[float | None]:
    finite = np.isfinite(values)
    boxed = np.full(len(values), None)
    boxed[finite] = values[finite]
    result: list[float | None] = boxed.tolist()
    return result


@cache
def _interval_ranks(size: int) -> tuple[int, int]:
    """The ranks, from 1, of the closest order statistics that hold the median; the lower pair if two do.

    By hand, because benchstat's pair may be lopsided, and scipy's never is.
    """
    normal = NormalDist(size / 2, math.sqrt(size) / 2)

    def chance_below(rank: int) -> float:
        if size > _EXACT_INTERVAL_LIMIT:
            return normal.cdf(rank - 0.5)
        return math.ldexp(sum(math.comb(size, count) for count in range(rank)), -size)

    width = 1
    while True:
        first = (size + 1 - width) // 2
        if chance_below(first + width) - chance_below(first) >= CONFIDENCE:
            return first, first + width
        width += 1


def u_tests(bases: Samples, heads: Samples) -> Floats:
    """Two-sided p-values; NaN where every value of both samples is the same."""
    p_values = np.empty(len(bases))
    for positions, (base, head) in by_size(bases, heads):
        p_values[positions] = _u_tests(base, head)
    return p_values


def _u_tests(base: Floats, head: Floats) -> Floats:
    m, n = base.shape[1], head.shape[1]
    ends = np.diff(np.sort(np.hstack([base, head])), append=np.inf) != 0
    varied = ends[:, :-1].any(axis=1)
    exact = varied & (max(m, n) <= np.where(ends.all(axis=1), _EXACT_TEST_LIMIT, _EXACT_TIED_TEST_LIMIT))
    p_values = np.full(len(base), np.nan)
    if exact.any():
        old, new = base[exact, :, None], head[exact, None, :]
        twice_u = (old > new).sum(axis=(1, 2)) + (old >= new).sum(axis=(1, 2))
        smaller = np.minimum(twice_u, 2 * m * n - twice_u).tolist()
        p_values[exact] = [_exact_p(row.tobytes(), m, u) for row, u in zip(ends[exact], smaller, strict=True)]
    if (large := varied & ~exact).any():
        from scipy.stats import mannwhitneyu  # its import takes longer than a comparison of small samples

        p_values[large] = mannwhitneyu(base[large], head[large], axis=1, method="asymptotic").pvalue
    return p_values


@lru_cache(maxsize=2**16)
def _exact_p(ends: bytes, m: int, twice_u: int) -> float:
    """Twice the chance of so small a U. `ends` marks the last of each run of equal sorted values.

    By hand, because scipy's exact test ignores ties, and benchstat's counts them.
    """
    n = len(ends) - m
    if twice_u == m * n:
        return 1.0
    ties = [len(run) + 1 for run in ends[:-1].split(b"\1")]
    if len(ties) == 2 and 0 < m * (ties[0] - m) - twice_u < m + n:
        # benchstat rounds a negative bound towards zero here, and so counts the lowest possible U as well.
        twice_u = m * (ties[0] - m)
    return 2 * float(_ways(tuple(ties), m)[: twice_u + 1].sum()) / math.comb(m + n, m)


@lru_cache(maxsize=1024)
def _ways(ties: tuple[int, ...], m: int) -> Floats:
    """For each 2U up to its mean, how many choices of `m` base values among these runs of ties give it."""
    # A column is twice the sum of the chosen values' ranks from 0, which is 2U + m(m - 1).
    width = m * (sum(ties) - 1) + 1
    ways = np.zeros((m + 1, width))
    ways[0, 0] = 1
    for tied, seen in zip(ties, accumulate(ties), strict=True):
        before, twice_rank = ways.copy(), 2 * seen - tied - 1
        for taken in range(1, min(tied, m) + 1):
            if (shift := taken * twice_rank) < width:
                ways[taken:, shift:] += math.comb(tied, taken) * before[:-taken, : width - shift]
    return ways[m, m * (m - 1) :].copy()
