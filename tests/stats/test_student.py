import pytest
from scipy import stats

from harness.stats.student import quantile


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 8, 15, 64, 401, 2000, None])
def test_it_agrees_with_scipy(freedom):
    for alpha in (0.5, 0.02, 1e-4, 1e-7, 1e-10):
        expected = stats.t.isf(alpha / 2, freedom) if freedom else stats.norm.isf(alpha / 2)
        assert quantile(alpha, freedom) == pytest.approx(expected, rel=1e-3)
