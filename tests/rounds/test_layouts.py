"""Which changes are put down to where the code lies, by seeded simulation."""

import math
import random
from types import SimpleNamespace

import pytest

from harness.rounds.budget import Budget
from harness.rounds.trial import Bench, Trial
from harness.runs.model import TIME, Case, Outcome, Series

RUNS = 300


def verdict(rng, true, layout, relinks=True):
    """`layout` is what the builds as they are add to the true ratio. Other layouts spread by 1%."""
    series = Series(metric=TIME, unit="second", values=[[], []])
    case = Case(name="case", outcomes=[Outcome()] * 2, series=[series])
    trial = Trial(SimpleNamespace(), case, 500, Bench([], Budget(60), relinks, findings=set()))
    for number in range(1000):
        luck = rng.gauss(0, 0.01) if trial.relinked else math.log(layout)
        trial.record(number, {TIME: [1.0, true * math.exp(luck + rng.gauss(0, 0.008))]})
        trial.doubt_layout(TIME)
        if trial.standing([TIME]) == ["decided"]:
            break
    return trial.rows([TIME])[0].verdict, trial.relinked


def share(expected, *arguments):
    rng = random.Random(1)
    return sum(verdict(rng, *arguments)[0] == expected for _ in range(RUNS)) / RUNS


@pytest.mark.parametrize("layout", [0.95, 1.025, 1.04, 1.08])
def test_layout_alone_is_no_finding(layout):
    assert share("unchanged", 1.0, layout) >= 0.99


def test_it_would_be_one_without_other_layouts():
    assert share("regressed", 1.0, 1.04, False) == 1


@pytest.mark.parametrize("true", [1.03, 1.06])
def test_a_real_slowdown_holds_in_every_layout(true):
    assert share("regressed", true, 1.0) >= 0.95


def test_a_change_under_the_threshold_is_mostly_cleared_as_it_was_built():
    rng = random.Random(1)
    assert sum(verdict(rng, 1.0, 1.012) == ("unchanged", False) for _ in range(RUNS)) >= 0.95 * RUNS


def test_a_large_change_needs_no_other_layout():
    assert verdict(random.Random(1), 1.3, 1.0) == ("regressed", False)
