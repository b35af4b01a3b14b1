"""Verdicts on separately recorded sides, and their error rates by simulation."""

import numpy as np
import pytest

from harness.comparison.unpaired import NO_SPREAD, unpaired_rows
from harness.runs.model import Case, Outcome, Run, Series

NOISES = {
    "normal": lambda rng, shape: 1 + 0.05 * rng.standard_normal(shape),
    "uniform": lambda rng, shape: rng.uniform(0.9, 1.1, shape),
    "skewed": lambda rng, shape: 1 + 0.05 * rng.exponential(size=shape),
    "heavy-tailed": lambda rng, shape: np.exp(0.03 * rng.standard_t(3, shape)),
    "uneven": lambda rng, shape: np.exp(
        np.geomspace(0.003, 0.1, shape[1])[:, None] * rng.standard_normal(shape)
    ),
    "rounded": lambda rng, shape: np.round(30 + 0.6 * rng.standard_normal(shape)),
    "outliers": lambda rng, shape: (
        (1 + 0.02 * rng.standard_normal(shape))
        * np.where(rng.random(shape) < 0.1, rng.uniform(1.2, 3, shape), 1)
    ),
}


def rows_of(bases, heads, metric="time", **options):
    cases = [
        Case(
            name=str(at),
            outcomes=[Outcome()] * 2,
            series=[Series(metric=metric, unit="", values=list(pair), **options)],
        )
        for at, pair in enumerate(zip(bases, heads, strict=True))
    ]
    return unpaired_rows(Run(paired=False, sides=[], cases=cases))


@pytest.mark.parametrize("noise", NOISES)
def test_200_unchanged_benchmarks_flag_nothing_99_times_in_100(noise):
    rng = np.random.default_rng(1)
    alarms = suspects = covered = 0
    for _ in range(500):
        rows = rows_of(*NOISES[noise](rng, (2, 200, 6)).tolist())
        alarms += any(row.verdict in ("regressed", "improved") for row in rows)
        suspects += any(row.suspect for row in rows)
        covered += sum(row.interval[0] <= 1 <= row.interval[1] for row in rows)
        assert sum(row.verdict == "unchanged" for row in rows) > 170
    assert alarms <= 5
    # Outliers in half of a row's samples move its median by a quarter, and nothing in the file clears it.
    assert suspects <= 5 or noise == "outliers"
    assert covered / (500 * 200) > 0.945


@pytest.mark.parametrize("noise", NOISES)
def test_one_doubling_among_200_is_found(noise):
    rng = np.random.default_rng(2)
    found = 0
    for trial in range(200):
        samples = NOISES[noise](rng, (2, 200, 6))
        samples[1, trial] *= 2
        found += rows_of(*samples.tolist())[trial].verdict == "regressed"
    assert found >= (188 if noise == "outliers" else 198)


STEADY = [100, 100.2, 99.8, 100.1, 99.9, 100]


@pytest.mark.parametrize(
    ("base", "head", "options", "verdict"),
    [
        (STEADY, [value * 1.03 for value in STEADY], {}, "regressed"),
        (STEADY, [value * 1.01 for value in STEADY], {}, "unchanged"),
        (STEADY, [value * 1.03 for value in STEADY], {"threshold": 0.05}, "unchanged"),
        (STEADY, [value * 0.9 for value in STEADY], {}, "improved"),
        (STEADY, [value * 0.9 for value in STEADY], {"better": "higher"}, "regressed"),
        (STEADY, [value * 2 for value in STEADY], {"metric": "peak-memory"}, "unchanged"),
        ([2e6, 2e6], [4e6, 4e6], {"metric": "peak-memory"}, "regressed"),
        (STEADY, [60, 170, 90, 140, 100, 110], {}, "inconclusive"),
        ([0] * 6, [0] * 6, {}, "unchanged"),
        ([3] * 6, [0] * 6, {}, "improved"),
        ([100], [105], {"exact": True}, "regressed"),
        (STEADY, [], {}, "removed"),
        ([], STEADY, {}, "added"),
    ],
)
def test_verdict(base, head, options, verdict):
    assert rows_of([base], [head], **options)[0].verdict == verdict


def test_growth_from_zero_regresses_with_no_ratio():
    [row] = rows_of([[0] * 6], [[1] * 6], "allocations")
    assert (row.verdict, row.ratio, row.interval) == ("regressed", None, None)


def test_one_value_shows_the_change_and_says_what_to_record():
    [row] = rows_of([[1]], [[3]])
    assert (row.verdict, row.ratio, row.interval, row.detail) == ("inconclusive", 3, None, NO_SPREAD)


def test_a_doubling_that_too_few_samples_cannot_prove_is_suspect():
    [row] = rows_of([[100, 110]], [[200, 230]])
    assert (row.verdict, row.suspect) == ("inconclusive", True)
    assert row.could_hide > 1


@pytest.mark.parametrize(
    ("base", "head", "options", "suspect"),
    [
        ([1000], [1250], {}, True),
        ([1000], [1240], {}, False),
        ([1000], [500], {}, False),
        ([1000], [700], {"better": "higher"}, True),
        ([0], [1], {"metric": "allocations"}, True),
        ([1e5], [3e5], {"metric": "peak-memory"}, False),
        (STEADY, [70, 90, 130, 140, 200, 300], {}, True),
        (STEADY, [80, 80, 130, 130, 130, 131], {"threshold": 0.2}, True),
    ],
)
def test_a_quarter_worse_is_suspect_until_it_is_cleared(base, head, options, suspect):
    [row] = rows_of([base], [head], **options)
    assert (row.verdict, row.suspect) == ("inconclusive", suspect)


def test_one_sample_that_tripled_does_not_pass_beside_decided_rows(compare, go_lines):
    steady = go_lines("Decode", *STEADY)
    assert compare(*(go_lines("Encode", time) + steady for time in (1000, 3000))).exit_status == 2


@pytest.mark.parametrize(("head", "verdict"), [(1100, "regressed"), (1005, "unchanged"), (900, "improved")])
def test_summaries_are_judged_by_their_intervals(compare, head, verdict):
    [row] = compare(*(f"test a ... bench: {time} ns/iter (+/- 10)\n" for time in (1000, head))).rows
    assert (row.verdict, row.samples, row.p_value) == (verdict, (0, 0), None)


def test_the_last_of_three_sides_is_judged_against_the_first(compare, go_lines):
    comparison = compare(*(go_lines("A", time, time) for time in (5, 50, 10)))
    assert [row.ratio for row in comparison.rows] == [2]
    assert [column.label for column in comparison.tables[0].columns] == ["side0", "side1", "side2"]
