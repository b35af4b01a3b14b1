"""The median's interval and the Mann-Whitney test, by benchstat's conventions, for many samples at once."""

import math
from bisect import bisect_right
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
_VALUES_FOR_32_BITS = 34  # 34 choose 17 is the last count to fit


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
    """The ranks, from 1, of the closest order statistics that hold the median; the lower pair if two do."""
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
    merged = np.hstack([base, head])
    order = np.argsort(merged, kind="stable")
    merged = np.take_along_axis(merged, order, axis=1)
    steps = merged[:, 1:] != merged[:, :-1]
    edge = np.ones((len(merged), 1), dtype=bool)
    position = np.arange(m + n)
    first = np.maximum.accumulate(np.where(np.hstack([edge, steps]), position, 0), axis=1)
    last = np.minimum.accumulate(np.where(np.hstack([steps, edge]), position, m + n)[:, ::-1], axis=1)[
        :, ::-1
    ]
    # Twice U is a whole number even with ties.
    twice_u = ((first + last) * (order < m)).sum(axis=1) - m * (m - 1)
    smaller = np.minimum(twice_u, 2 * m * n - twice_u)

    varied = steps.any(axis=1)
    limit = np.where(steps.all(axis=1), _EXACT_TEST_LIMIT, _EXACT_TIED_TEST_LIMIT)
    exact = varied & (max(m, n) <= limit)
    p_values = np.full(len(merged), np.nan)
    if exact.any():
        patterns = np.hstack([steps, edge])[exact].view(f"S{m + n}").ravel().tolist()
        p_values[exact] = [
            _exact_p(ends, m, u) for ends, u in zip(patterns, smaller[exact].tolist(), strict=True)
        ]
    if (large := varied & ~exact).any():
        ties = ((last - first + 1.0) ** 2 - 1)[large].sum(axis=1)
        variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)))
        distance = np.maximum(m * n - smaller[large] - 1, 0) / 2
        p_values[large] = [math.erfc(z) for z in (distance / np.sqrt(2 * variance)).tolist()]
    return p_values


@lru_cache(maxsize=2**16)
def _exact_p(ends: bytes, m: int, twice_u: int) -> float:
    """Twice the chance of so small a U. `ends` marks the last of each run of equal sorted values."""
    n = len(ends) - m
    if twice_u == m * n:
        return 1.0
    ties = [len(run) + 1 for run in ends[:-1].split(b"\1")]
    if len(ties) == 2 and 0 < m * (ties[0] - m) - twice_u < m + n:
        # benchstat rounds a negative bound towards zero here, and so counts the lowest possible U as well.
        twice_u = m * (ties[0] - m)
    # Counting the lower and the upper half apart keeps the tables small, and lets other samples reuse them.
    cut = bisect_right(list(accumulate(ties)), (m + n) // 2)
    lower, upper = _ways_by_u(tuple(ties[:cut])), _ways_up_to_u(tuple(ties[cut:]))
    ways = 0.0
    for placed in range(max(0, m + 1 - len(upper)), min(m + 1, len(lower))):
        left = twice_u - 2 * (m - placed) * (len(lower) - 1 - placed)
        if left >= 0:
            below = lower[placed][: left + 1]
            above = upper[m - placed].take(np.arange(left, left - len(below), -1), mode="clip")
            ways += float(below @ above)
    return 2 * ways / math.comb(m + n, m)


@lru_cache(maxsize=1024)
def _ways_up_to_u(ties: tuple[int, ...]) -> list[Floats]:
    return [ways.cumsum() for ways in _ways_by_u(ties)]


@lru_cache(maxsize=1024)
def _ways_by_u(ties: tuple[int, ...]) -> list[Floats]:
    """For each number of base values among these runs of ties, how many choices of them give each 2U."""
    width = 4 if sum(ties) <= _VALUES_FOR_32_BITS else 8
    counts = []
    for packed in _packed_ways(ties, 8 * width):
        digits = packed.to_bytes((packed.bit_length() // (8 * width) + 1) * width, "little")
        counts.append(np.frombuffer(digits, f"<u{width}").astype(np.float64))
    return counts


@lru_cache(maxsize=4096)
def _packed_ways(ties: tuple[int, ...], bits: int) -> list[int]:
    """The same counts as the digits of numbers in base 2**bits, which add and shift faster than arrays."""
    if not ties:
        return [1]
    before, tied = _packed_ways(ties[:-1], bits), ties[-1]
    packed = before + [0] * tied
    for taken in range(1, tied + 1):
        choices = math.comb(tied, taken)
        for placed, ways in enumerate(before):
            heads = len(before) - 1 - placed
            packed[placed + taken] += (ways if choices == 1 else ways * choices) << bits * taken * (
                2 * heads + tied - taken
            )
    return packed
