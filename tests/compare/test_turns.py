import threading
import time
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.rounds.clocks import calm_wall_seconds
from harness.rounds.schedules import Way, warm_schedule
from harness.worker.clock import measure


def turn(wall, queued=0.0):
    return {"wall": wall, "cpu": 2.0, "queued": queued}


def test_a_turn_that_lost_a_core_is_set_aside_and_a_stall_is_not():
    assert calm_wall_seconds([turn(1), turn(1), turn(1), turn(2, queued=2)]) == pytest.approx(4)
    assert calm_wall_seconds([turn(1), turn(1), turn(1), turn(2)]) == pytest.approx(5)


def test_turns_grow_when_one_side_is_far_slower():
    equal, unequal = (warm_schedule(4000, [0.08, slow], "turns", 0) for slow in (0.08, 0.6))
    assert 2 <= len(unequal.slices) < len(equal.slices)


@settings(derandomize=True)
@given(
    st.integers(1, 30_000),
    st.lists(st.floats(0, 0.9), min_size=2, max_size=2),
    st.sampled_from(get_args(Way)),
    st.integers(0, 40),
)
def test_slices_cover_the_input_and_each_side_starts_half_the_turns(items, seconds, way, number):
    schedule = warm_schedule(items, seconds, way, number)
    assert [index for start, stop in schedule.slices for index in range(start, stop)] == list(range(items))
    assert all(start < stop for start, stop in schedule.slices)
    assert schedule.together or schedule.passes * len(schedule.slices) % 2 == 0


def test_a_thread_that_ends_during_a_turn_takes_no_queueing_with_it():
    release = threading.Event()

    def queue_often():
        while not release.wait(0.0001):
            pass

    threads = [threading.Thread(target=queue_often) for _ in range(20)]
    for thread in threads:
        thread.start()
    time.sleep(0.2)
    assert measure(lambda: (release.set(), [thread.join() for thread in threads]))["queued"] >= 0
