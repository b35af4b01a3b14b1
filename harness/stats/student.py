"""Student's t for whole degrees of freedom. Importing scipy for it would be a fifth of a short comparison."""

import math
from functools import lru_cache
from statistics import NormalDist

_HALVINGS = 50


def _beyond(angle: float, freedom: int) -> float:
    """The chance that |t| exceeds √freedom · tan(angle), as a finite series in the angle's cosine."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    within = math.sin(angle) * total
    return 1 - ((angle + within) * 2 / math.pi if odd else within)


@lru_cache(maxsize=4096)
def quantile(alpha: float, freedom: int | None = None) -> float:
    """Two-sided. With no `freedom`, that of the normal distribution."""
    if freedom is None:
        return -NormalDist().inv_cdf(alpha / 2)
    low, high = 0.0, math.pi / 2
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if _beyond(middle, freedom) > alpha else (low, middle)
    return math.sqrt(freedom) * math.tan(high)
