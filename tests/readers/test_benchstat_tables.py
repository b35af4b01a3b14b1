"""benchstat's statistics against independent oracles, its layout, and Go's format."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import mannwhitneyu

from harness.comparison.judge import judge
from harness.readers import read_text
from harness.render.benchstat import render_tables
from harness.render.gobench import render_gobench
from harness.runs.model import Case, Outcome, Run, Series, Side
from harness.stats.unpaired import median_intervals, u_tests


def twice_u(base, head):
    return sum(2 * (old > new) + (old == new) for old in base for new in head)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.integers(0, 5), min_size=3, max_size=10).filter(lambda pool: len(set(pool)) > 2), st.data()
)
def test_the_exact_test_with_ties_equals_counting_every_split(pool, data):
    size = data.draw(st.integers(1, len(pool) - 1))
    middle, seen = size * (len(pool) - size), twice_u(pool[:size], pool[size:])
    splits = [
        twice_u([pool[at] for at in chosen], [value for at, value in enumerate(pool) if at not in chosen])
        for chosen in combinations(range(len(pool)), size)
    ]
    tail = sum(u <= min(seen, 2 * middle - seen) for u in splits) / len(splits)
    assert u_tests([pool[:size]], [pool[size:]])[0] == approx(1 if seen == middle else 2 * tail)


@pytest.mark.parametrize(
    ("sizes", "digits", "method"),
    [
        ((6, 9), 12, "exact"),
        ((50, 50), 12, "exact"),
        ((51, 20), 12, "asymptotic"),
        ((26, 26), 1, "asymptotic"),
    ],
)
def test_p_values_equal_scipys(sizes, digits, method):
    rng = np.random.default_rng(0)
    bases, heads = (
        rng.normal(shift, size=(5, size)).round(digits) for shift, size in zip((0, 0.5), sizes, strict=True)
    )
    assert u_tests(bases.tolist(), heads.tolist()) == approx(
        mannwhitneyu(bases, heads, axis=1, method=method).pvalue
    )


@pytest.mark.parametrize(
    ("size", "ranks"), [(5, (-math.inf, math.inf)), (6, (1, 6)), (8, (1, 7)), (10, (2, 9)), (100, (40, 60))]
)
def test_the_medians_interval_is_a_pair_of_order_statistics(size, ranks):
    center, low, high = median_intervals([list(range(size, 0, -1))])
    assert (center[0], low[0], high[0]) == ((size + 1) / 2, *ranks)


def test_layout(compare, go_lines):
    base = go_lines("Encode", *range(1000, 1060, 10)) + go_lines("Decode", 5, 6) + go_lines("Old", 40)
    head = go_lines("Encode", *range(2000, 2070, 10)) + go_lines("Decode", 6, 7)
    allocated = go_lines("Encode", *[2048] * 6, unit="B/op") + go_lines("Decode", *[0] * 6, unit="B/op")
    assert render_tables(compare("pkg: a\n" + base + allocated, "pkg: a\n" + head + allocated).tables) == (
        """\
pkg: a
        │     side0     │                  side1                   │
        │     sec/op    │     sec/op     vs base                   │
Encode    1.025µ ± 2%     2.030µ ± 1%    +98.05% (p=0.001 n=6+7)
Decode    5.500n ±  ∞ ¹   6.500n ±  ∞ ¹        ~ (p=0.667 n=2)   ²
Old       40.00n ±  ∞ ¹
geomean   60.87n          114.9n         +52.99%                 ³
¹ need >= 6 samples for confidence interval at level 0.95
² need >= 4 samples to detect a difference at alpha level 0.05
³ benchmark set differs from baseline; geomeans may not be comparable

        │     side0      │                side1                 │
        │      B/op      │     B/op      vs base                │
Encode    2.000Ki ± 0%     2.000Ki ± 0%       ~ (p=1.000 n=6) ¹
Decode      0.000 ± 0%       0.000 ± 0%       ~ (p=1.000 n=6) ¹
geomean                ²                 +0.00%               ²
¹ all samples are equal
² summaries must be >0 to compute geomean
"""
    )


def test_an_exact_unit_shows_its_commonest_value_and_no_test(compare, go_lines):
    base = "Unit text-bytes assume=exact\n" + go_lines("Size", 100, 101, 101, 107, 109, unit="text-bytes")
    text = render_tables(compare(base, go_lines("Size", 202, unit="text-bytes")).tables)
    assert "+100.00% (n=5+1)" in text
    assert "exact distribution expected, but values range from 100 to 109" in text


def test_go_format_holds_every_sample_of_a_paired_run():
    series = [
        Series(metric="time", unit="second", values=[[1e-6, 2e-6], [3e-6, 4e-6]]),
        Series(metric="peak-memory", unit="byte", values=[[10], [20]]),
        Series(metric="hit count", unit="count", values=[[1], [2]], better="higher"),
    ]
    cases = [
        Case(name="gpt2/long word", outcomes=[Outcome()] * 2, series=series),
        Case(name="gpt2/load", outcomes=[Outcome(), Outcome("failed")]),
    ]
    run = Run(paired=True, sides=[Side(label="main", kind="revision")] * 2, cases=cases)
    results = read_text(render_gobench(judge(run)), "written")
    assert [(found.name, found.context) for found in results.benchmarks] == [
        ("gpt2/long_word", {"side": f"main#{side}"}) for side in (0, 1)
    ]
    head = results.benchmarks[1].metrics
    assert head["time"].samples == approx([3e-6, 4e-6])
    assert (head["peak-memory"].samples, head["hit_count"].better) == ([20], "higher")
    assert [failure.name for failure in results.failures] == ["gpt2/load"]
