"""Which rounds on all cores can show lost parallelism."""

import pytest

from harness.rounds.clocks import hides_lost_parallelism

PARALLEL = {"wall": 1.0, "cpu": 1.9, "queued": 0.05}
STARVED = {"wall": 2.0, "cpu": 1.9, "queued": 2.0}
OVERSUBSCRIBED = {"wall": 1.0, "cpu": 1.9, "queued": 6.0}
SERIAL = {"wall": 2.0, "cpu": 1.9, "queued": 0.1}


@pytest.mark.parametrize(
    ("base", "head", "hides"),
    [
        (STARVED, SERIAL, True),
        (PARALLEL, SERIAL, False),
        (OVERSUBSCRIBED, SERIAL, False),
        (STARVED, STARVED, False),
        (STARVED, PARALLEL, False),
        (SERIAL, {"wall": 9.0, "cpu": 1.9}, False),
    ],
)
def test_only_a_starved_base_beside_a_serial_head_hides_it(base, head, hides):
    assert hides_lost_parallelism([base], [head], cores=2) == hides
