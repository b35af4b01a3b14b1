"""Whether separately recorded samples moved, with one false-alarm rate shared by all the rows.

Ranks alone cannot decide this: at six samples a side the smallest p is 0.002, which 200 unchanged benchmarks
reach one time in three. So a shift is certain if any of three tests says so, the last two on logarithms:
the U test, where there are samples enough; Welch's test, which finds small shifts in clean samples;
and a test on order statistics, which finds large ones among outliers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from harness.stats.unpaired import Floats, Samples, by_size, medians

Flags = NDArray[np.bool_]

# The chance that each test flags anything, over all rows and both directions.
_RANK_RISK = 0.003
_MEAN_RISK = 0.001  # the least, as noise with short tails makes Welch's test exceed it several times
_ORDER_RISK = 0.003
_SUMMARY_RISK = 0.008
_INTERVAL_RISK = 0.05
_NORMAL_SPREAD_PER_MAD = 1.4826
_MEDIAN_ERROR = 1.2533  # of a median, over that of a mean
_MAD_EFFICIENCY = 0.37
_PEERS_FOR_A_NOISE_FLOOR = 20
_NOISY_PEER_QUANTILE = 0.95
_OUTLIER_WIDENING = 2


class Shifts(NamedTuple):
    """For each row, the 95% interval of head / base (NaN for none), and how sure it is that it moved."""

    low: Floats
    high: Floats
    certain: Flags  # in the direction of the medians, after correcting for the number of rows


class _Measures(NamedTuple):
    logarithmic: Floats  # 1, or 0 where a value is not positive and shifts are fractions of base's median
    median_shift: Floats
    mean_shift: Floats
    mean_error: Floats
    mean_freedom: Floats
    robust_shift: Floats  # the lesser of the median's and the fastest samples', as outliers are slow ones
    robust_spread: Floats
    error_per_spread: Floats
    freedom: Floats


def sample_shifts(bases: Samples, heads: Samples, p_values: Floats, rows: int) -> Shifts:
    """Judge one metric's samples, each of two values or more, among `rows` rows in all."""
    columns = np.empty((len(_Measures._fields), len(bases)))
    by_rank = p_values <= _RANK_RISK / rows
    for positions, (base, head) in by_size(bases, heads):
        columns[:, positions] = _measure(base, head)
        if base.shape != head.shape:
            by_rank[positions] = False  # with ties, benchstat's p can then be far too small
    found = _Measures(*columns)
    by_mean = np.abs(found.mean_shift) > _t(found.mean_freedom, _MEAN_RISK / rows) * found.mean_error

    # A spread taken from six values is often far too small. The noisiest peers bound it from below;
    # with too few of them, it counts for only as many degrees of freedom as it is worth.
    error = found.robust_spread * found.error_per_spread
    peers = found.robust_spread[found.mean_error > 0]
    peer_error = found.error_per_spread * (np.quantile(peers, _NOISY_PEER_QUANTILE) if len(peers) else 0)
    own_freedom = found.freedom * _MAD_EFFICIENCY
    freedom = found.freedom if len(peers) >= _PEERS_FOR_A_NOISE_FLOOR else own_freedom
    beyond_peers = (error > 0) & (found.robust_shift > -ndtri(_ORDER_RISK / rows / 2) * peer_error)
    by_order = beyond_peers & (found.robust_shift > _t(freedom, _ORDER_RISK / rows) * error)

    mean_margin = _t(found.mean_freedom, _INTERVAL_RISK) * found.mean_error
    order_margin = _t(own_freedom, _INTERVAL_RISK) * error
    has_outliers = (error > 0) & (mean_margin > _OUTLIER_WIDENING * order_margin)
    robust = (by_order | has_outliers) & ~by_mean
    center = np.where(robust, found.median_shift, found.mean_shift)
    margin = np.where(robust, order_margin, mean_margin)
    clear = (np.abs(center) > margin) & (center * found.median_shift > 0)
    with np.errstate(over="ignore"):
        low, high = (
            np.where(found.logarithmic, np.exp(bound), np.maximum(1 + bound, 0))
            for bound in (center - margin, center + margin)
        )
    return Shifts(low, high, clear & (by_rank | by_mean | by_order))


def summary_shifts(base: Floats, head: Floats, rows: int) -> Shifts:
    """Judge rows of (centre, low, high), reading each tool's own interval as a 95% one."""
    with np.errstate(all="ignore"):
        shift = np.log(head[:, 0] / base[:, 0])
        margin = np.hypot(*((side[:, 2] - side[:, 1]) / 2 / np.abs(side[:, 0]) for side in (base, head)))
        correction = ndtri(_SUMMARY_RISK / rows / 2) / ndtri(_INTERVAL_RISK / 2)
        apart = (head[:, 1] > base[:, 2]) | (head[:, 2] < base[:, 1])
        certain = apart & ~(np.abs(shift) <= correction * margin)
        return Shifts(np.exp(shift - margin), np.exp(shift + margin), certain)


def _measure(base: Floats, head: Floats) -> _Measures:
    m, n = base.shape[1], head.shape[1]
    logarithmic = (base[:, 0] > 0) & (head[:, 0] > 0)
    base_median, head_median = medians(base), medians(head)
    scale = np.where(base_median == 0, 1.0, np.abs(base_median))
    with np.errstate(all="ignore"):
        median_shift = np.where(logarithmic, np.log(head_median / scale), (head_median - base_median) / scale)
        base, head = (
            np.where(logarithmic[:, None], np.log(side / scale[:, None]), side / scale[:, None])
            for side in (base, head)
        )
        # Measuring from the first value keeps the variance of equal values at exactly zero.
        base_variance, head_variance = (
            (side - side[:, :1]).var(axis=1, ddof=1) / side.shape[1] for side in (base, head)
        )
        variance = base_variance + head_variance
        welch = 1 / ((base_variance / variance) ** 2 / (m - 1) + (head_variance / variance) ** 2 / (n - 1))
        fast_shift = (head[:, n // 8] - base[:, m // 8]) * np.sign(median_shift)
        return _Measures(
            logarithmic.astype(np.float64),
            median_shift,
            head.mean(axis=1) - base.mean(axis=1),
            np.sqrt(variance),
            np.where(np.isfinite(welch), welch, m + n - 2),
            np.minimum(np.abs(median_shift), fast_shift),
            np.hypot(_robust_spread(base), _robust_spread(head)) / np.sqrt(2),
            np.full(len(base), _MEDIAN_ERROR * np.sqrt(1 / m + 1 / n)),
            np.full(len(base), m + n - 2.0),
        )


def _robust_spread(rows: Floats) -> Floats:
    size = rows.shape[1]
    deviation = medians(np.sort(np.abs(rows - medians(rows)[:, None])))
    correction: float = size / (size - 0.8)  # small samples understate the deviation
    return deviation * (_NORMAL_SPREAD_PER_MAD * correction)


def _t(freedom: Floats, risk: float) -> Floats:
    """Student's two-sided critical values. Rounding the freedom down leaves few to compute."""
    distinct, position = np.unique(np.floor(np.maximum(freedom, 1) * 10) / 10, return_inverse=True)
    return -np.asarray(stdtrit(distinct, risk / 2), dtype=np.float64)[position]
