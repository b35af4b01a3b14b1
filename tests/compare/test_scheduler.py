"""Which tasks get the last of the budget."""

from dataclasses import dataclass, field

from harness.rounds.budget import Budget
from harness.rounds.scheduler import next_wave


@dataclass(eq=False)
class Task:
    cost: float
    rows: list = field(default_factory=lambda: ["open"])
    step: int = 2
    exclusive: bool = True


def wave(*tasks):
    return next_wave({task: task.rows for task in tasks}, dict.fromkeys(tasks, 2), Budget(1000, spent=600))


def test_a_dear_task_with_many_open_rows_comes_before_cheap_ones_with_one():
    shared = Task(140, ["open"] * 7)
    assert wave(Task(30), Task(30), shared) == [shared]


def test_a_pinned_task_starts_even_if_only_some_of_its_cases_fit():
    pinned, whole = (Task(900, ["open"] * 7, exclusive=exclusive) for exclusive in (False, True))
    assert wave(whole, pinned) == [pinned]


def test_only_a_suspect_timing_crowds_the_others_out():
    other, count, timing = Task(100), Task(10, ["suspect"], step=1), Task(10, ["suspect"])
    assert wave(other, count) == [count, other]
    assert wave(other, timing) == [timing]
