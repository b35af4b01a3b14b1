"""What runs when, on a fake clock."""

from collections import namedtuple
from dataclasses import dataclass
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.rounds.agenda import MOST_ROUNDS, Agenda, Stage
from harness.rounds.budget import Budget, OutOfTime

NEVER = 10**9
Round = namedtuple("Round", "task number start stop")


@dataclass(eq=False)
class Task:
    needs: int = 4  # rounds, until it is decided
    seconds: float = 1.0
    stage: Stage = Stage.TIME
    exclusive: bool = False
    suspect: bool = False
    done: int = 0

    def __post_init__(self):
        self.first_rounds, self.step = (4, 2) if self.stage == Stage.TIME else (1, 1)
        self.cost = self.seconds

    def standings(self):
        if self.done >= self.needs:
            return ["decided"]
        return ["suspect" if self.suspect and self.done >= self.first_rounds else "open"]


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def play(tasks, lanes=1, seconds=480.0, hard=False):
    """The rounds, in the order in which they started."""
    clock = Clock()
    agenda = Agenda(tasks, lanes, Budget(seconds, hard=hard, clock=clock))
    rounds, running = [], []
    while True:
        for task, number in agenda.start({task: task.standings() for task in tasks}):
            assert task.done < task.needs, "a decided task got a round"
            rounds.append(Round(task, number, clock.now, clock.now + task.seconds))
            running.append(rounds[-1])
        if not running:
            return rounds
        ended = min(running, key=lambda found: found.stop)
        running.remove(ended)
        clock.now = ended.stop
        ended.task.done += 1
        agenda.finish(ended.task, ended.task.seconds)


def order(rounds):
    return list(dict.fromkeys(found.task for found in rounds))


def test_a_hard_budget_goes_to_output_then_time_then_memory_then_detail():
    tasks = [Task(1, seconds=1 + stage, stage=stage) for stage in Stage]
    assert order(play(tasks[::-1], hard=True)) == tasks


def test_without_a_budget_the_longest_goes_first_and_detail_last():
    short, long, detail = Task(), Task(1, 5, Stage.MEMORY), Task(1, 9, Stage.DETAIL)
    assert order(play([detail, short, long])) == [long, short, detail]


def test_every_task_has_its_first_rounds_before_any_has_more():
    rounds = play([Task(20, 9), Task(20), Task(20, exclusive=True)])
    assert max(found.number for found in rounds[:12]) == 3


def test_a_suspect_goes_first():
    suspect, other = Task(12, 2, suspect=True), Task(12)
    assert [found.task for found in play([other, suspect])[:12]] == [suspect] * 12


def test_a_suspect_that_never_settles_starves_nothing():
    suspect, other = Task(NEVER, 2, suspect=True), Task(12)
    play([suspect, other], seconds=100, hard=True)
    assert other.done == 12


def test_every_lane_of_a_large_machine_is_busy():
    rounds = play([Task() for _ in range(8)], lanes=16)
    assert [found.start for found in rounds] == [0] * 16 + [1] * 16


def test_the_last_noisy_task_spreads_over_the_lanes():
    assert play([Task(64)], lanes=8)[-1].stop <= 12


def test_no_round_starts_after_a_hard_budget():
    rounds = play([Task(NEVER)], lanes=2, seconds=60, hard=True)
    assert 55 < rounds[-1].start < 58.5


def test_the_cap_grows_on_a_slow_machine_and_still_ends():
    def rounds_at(seconds, needs):
        return len(play([Task(needs, seconds)]))

    assert rounds_at(200, needs=40) == 40
    assert rounds_at(200, needs=NEVER) == 60
    assert rounds_at(2, needs=NEVER) == 240
    assert rounds_at(0.01, needs=NEVER) == MOST_ROUNDS


TASKS = st.builds(
    Task,
    needs=st.integers(0, 30),
    seconds=st.floats(0.01, 5),
    stage=st.sampled_from(Stage),
    exclusive=st.booleans(),
    suspect=st.booleans(),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(TASKS, max_size=6), st.integers(1, 8), st.booleans())
def test_whatever_the_tasks_all_are_decided_within_the_lanes(tasks, lanes, hard):
    rounds = play(tasks, lanes, seconds=1e6, hard=hard)
    for task in tasks:
        numbers = [found.number for found in rounds if found.task is task]
        assert numbers == list(range(len(numbers)))
        assert task.needs <= len(numbers) <= max(task.first_rounds, 2 * task.needs)
    for found in rounds:
        assert sum(other.start <= found.start < other.stop for other in rounds) <= lanes
    for earlier, later in combinations(rounds, 2):
        if earlier.task.exclusive or later.task.exclusive:
            assert earlier.stop <= later.start


def test_a_hard_budget_counts_what_was_spent_and_never_grows():
    clock = Clock()
    budget = Budget(100, spent=40, clock=clock)
    clock.now = 58
    budget.swept()
    budget.check()
    clock.now = 59
    with pytest.raises(OutOfTime):
        budget.check()


def test_a_cancelled_cap_stays_cancelled():
    budget = Budget(100, hard=False, clock=Clock())
    budget.cancel()
    budget.swept()
    with pytest.raises(OutOfTime):
        budget.check()


@given(st.floats(0.01, 1e4), st.floats(0, 1e3))
def test_a_side_that_is_only_ten_times_slower_has_not_hung(seconds, expected):
    assert Budget(seconds).patience(expected) > 10 * expected
