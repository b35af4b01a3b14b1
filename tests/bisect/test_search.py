"""The search, on simulated readings. The change between the ends is 1."""

import random

import pytest

from harness.bisect.search import Portion, Search
from harness.rounds.budget import OutOfTime


def search(levels, noise=0.0, unbuildable=(), seed=0, lies=None, limit=1000):
    rng, reads, lies = random.Random(seed), [], dict(lies or {})

    def read(base, head):
        if len(reads) == limit:
            raise OutOfTime
        reads.append((base, head))
        if head in unbuildable:
            return None
        return Portion(lies.pop((base, head), levels[head] - levels[base]) + rng.gauss(0, noise), 2.3 * noise)

    return Search(len(levels), read, smallest=0.4).run(), reads


def step_at(position, count=64):
    return [float(index >= position) for index in range(count)]


def test_a_clear_step_takes_six_readings_and_one_against_the_parent():
    for position in range(1, 64):
        result, reads = search(step_at(position))
        assert (result.kind, result.start, result.stop) == ("step", position - 1, position)
        assert len(reads) <= 7
        assert reads[-1] == (position - 1, position)


def test_noise_and_unbuildable_commits_never_blame_the_wrong_one():
    found = 0
    for seed in range(1000):
        rng = random.Random(seed)
        position = rng.randrange(1, 64)
        unbuildable = set(rng.sample(range(1, 63), 10)) - {position - 1, position}
        result, _ = search(step_at(position), 0.2, unbuildable, seed)
        if result.kind == "step":
            assert (result.start, result.stop) == (position - 1, position)
            found += 1
    assert found >= 990


def test_a_close_call_is_read_again():
    _, reads = search(step_at(10), noise=0.05, lies={(0, 31): 0.5})
    assert reads[:2] == [(0, 31), (0, 31)]


def test_a_wrong_turn_is_taken_back():
    result, _ = search(step_at(50), lies={(0, 31): 1.0})
    assert (result.kind, result.stop) == ("step", 50)


def test_unbuildable_neighbours_widen_the_answer():
    result, _ = search(step_at(20), unbuildable={18, 19, 20})
    assert (result.kind, result.start, result.stop) == ("step", 17, 21)


@pytest.mark.parametrize("seed", range(20))
def test_a_slope_is_gradual(seed):
    levels = [min(max((index - 20) / 10, 0), 1) for index in range(64)]
    result, _ = search(levels, 0.05, seed=seed)
    assert result.kind == "gradual"
    assert result.start <= 22 and result.stop >= 28


def test_of_two_steps_the_larger_is_named_with_its_share():
    result, _ = search([0.3 * (index >= 10) + 0.7 * (index >= 40) for index in range(64)])
    assert (result.stop, result.share) == (40, pytest.approx(0.7))


def test_a_slowdown_that_was_reverted_is_not_blamed():
    result, _ = search([5.0 * (25 <= index < 35) + (index >= 50) for index in range(64)])
    assert (result.kind, result.stop) == ("step", 50)


def test_ends_that_differed_by_chance_name_nothing():
    assert search([0.0] * 64)[0].kind == "unconfirmed"


def test_the_end_of_the_budget_leaves_the_range_so_far():
    result, _ = search(step_at(20), limit=2)
    assert (result.kind, result.start, result.stop) == ("out-of-time", 15, 31)
