"""Waiting for a free core, on a fake clock."""

import pytest

from harness.own.calm import Calm
from harness.rounds.budget import Budget
from harness.rounds.cores import physical_cores, pinnable_cores

CORES = physical_cores(pinnable_cores())
pytestmark = pytest.mark.skipif(not CORES, reason="pins a core")


class Clock:
    now = 0.0

    def sleep(self, seconds):
        self.now += seconds

    def calm(self, is_free):
        return Calm(Budget(480, hard=False, clock=lambda: self.now), is_free, self.sleep)


def test_a_free_core_is_taken_at_once():
    clock = Clock()
    assert (clock.calm(lambda core: core == CORES[-1]).free_core(), clock.now) == (CORES[-1], 0)


def test_a_burst_of_load_is_waited_out():
    clock = Clock()
    clock.calm(lambda _: clock.now > 3).free_core()
    assert clock.now == pytest.approx(3, abs=0.1)


def test_a_machine_that_is_never_calm_still_gets_half_of_its_time():
    clock = Clock()
    calm = clock.calm(lambda _: False)
    for _ in range(1000):
        calm.free_core()
        clock.sleep(0.1)
    assert clock.now < 220
