from harness.leaderboard.ranks import shared_ranks

DRIFT = [1.0, 1.4, 0.8, 1.2, 0.9, 1.3]


def test_drift_that_all_engines_share_does_not_hide_a_gap():
    assert shared_ranks([[1.1 * d for d in DRIFT], DRIFT], 0.02) == [2, 1]


def test_a_gap_under_the_threshold_is_a_tie():
    assert shared_ranks([[1.015 * d for d in DRIFT], DRIFT], 0.02) == [1, 1]


def test_an_erratic_engine_ties_with_both_its_neighbours():
    steady = [[level] * len(DRIFT) for level in (1.0, 1.15, 9.0)]
    assert shared_ranks(steady, 0.02) == [1, 2, 3]
    assert shared_ranks([*steady, DRIFT], 0.02) == [1, 1, 4, 1]


def test_one_round_tells_apart_only_a_manifold_gap():
    assert shared_ranks([[1.0], [1.3], [30.0]], 0.02) == [1, 1, 3]
