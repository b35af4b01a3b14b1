import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.rounds.clocks import calm_wall_seconds
from harness.rounds.schedules import warm_schedule
from harness.worker.clock import measure


def turn(wall, queued=0.0):
    return {"wall": wall, "cpu": 2.0, "queued": queued}


def test_a_turn_that_lost_a_core_is_set_aside_and_a_stall_is_not():
    assert calm_wall_seconds([turn(1), turn(1), turn(1), turn(2, queued=2)]) == pytest.approx(4)
    assert calm_wall_seconds([turn(1), turn(1), turn(1), turn(2)]) == pytest.approx(5)


def test_input_is_still_cut_when_one_side_is_far_slower():
    assert len(warm_schedule(4000, [0.008, 0.06], all_cores=False).slices) >= 2


@settings(derandomize=True)
@given(st.integers(1, 30_000), st.lists(st.floats(0, 0.9), min_size=2, max_size=2), st.booleans())
def test_slices_cover_the_input_and_each_side_starts_half_the_turns(items, seconds, wall):
    schedule = warm_schedule(items, seconds, wall)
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
