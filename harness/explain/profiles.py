"""Profiling one row of a comparison on both sides."""

import math
from collections import Counter
from collections.abc import Sequence

from harness.comparison.model import Row
from harness.explain import stacks
from harness.explain.difference import clumping, flame, gains, scaled
from harness.explain.model import Costs, Profile, SamplingNoise, Stack
from harness.explain.profilers import pyspy
from harness.explain.profilers.profiler import Unprofiled
from harness.explain.subjects import Subject
from harness.rounds.budget import Budget, OutOfTime

_SECONDS = 3.0  # for each side, at each look
_LOOKS = 4
_ENOUGH = 300  # samples a side
_EXPLAINED = 0.5  # of the change
_INTERVAL_WIDTH = 4  # standard errors
_MOSTLY_UNNAMED = 0.2


def time_profile(row: Row, subject: Subject, budget: Budget) -> Profile:
    """The profiler slows both sides, so it only gives shares. The paired rounds of `row` give their size."""
    assert row.base is not None and row.head is not None
    samples: list[list[Stack]] = [[], []]
    samplers = subject.samplers(row, budget)
    profile = None
    for _ in range(_LOOKS):
        started = budget.spent()
        try:
            for found, sample in zip(samples, samplers, strict=True):
                budget.check()
                found += sample(min(_SECONDS, budget.left() / 6))
        except OutOfTime:
            if profile is None:
                raise
            break
        counts = len(samples[0]), len(samples[1])
        if all(counts):
            per_sample = row.base / counts[0], row.head / counts[1]
            sides = list(zip(samples, per_sample, strict=True))
            costs = [scaled(Counter(found), cost) for found, cost in sides]
            noise = SamplingNoise([cost * clumping(found) for found, cost in sides], _scale_error(row))
            profile = _profile(row, costs, noise, counts)
            explained = sum(gain.gain for gain in profile.functions if gain.certain)
            settled = row.verdict != "regressed" or explained >= _EXPLAINED * (row.head - row.base)
            if (settled and min(counts) >= _ENOUGH) or budget.left() < budget.spent() - started:
                break
    if profile is None:
        raise Unprofiled("It ends too soon to be sampled. Give it more work.")
    if not pyspy.NATIVE_FRAMES:
        profile.notes.append("Native frames need Linux. Their time is counted with the caller.")
    profile.notes += subject.notes
    return profile


def _scale_error(row: Row) -> float:
    """An error in the measured ratio makes every function seem to gain."""
    low, high = row.interval or (0.0, 0.0)
    return math.log(high / low) / _INTERVAL_WIDTH if 0 < low < high < math.inf else 0.0


def memory_profile(row: Row, subject: Subject, budget: Budget) -> Profile:
    costs = subject.allocations(row, budget)
    return _profile(row, costs, SamplingNoise([subject.memory_grain * sum(side.values()) for side in costs]))


def _profile(
    row: Row,
    costs: Sequence[Costs],
    noise: SamplingNoise,
    samples: tuple[int, int] | None = None,
) -> Profile:
    base, head = costs
    whole = flame(base, head, noise)
    profile = Profile(
        name=row.name,
        metric=row.metric,
        unit=row.unit,
        base=whole.base,
        head=whole.head,
        samples=samples,
        functions=gains(base, head, noise),
        flame=whole,
    )
    unnamed = [
        sum(cost for stack, cost in side.items() if stack[-1].name == stacks.UNNAMED) for side in costs
    ]
    if sum(unnamed) > _MOSTLY_UNNAMED * (whole.base + whole.head):
        profile.notes.append(
            "Much of this is code without symbols. Build it unstripped to see its functions."
        )
    if not any(gain.certain for gain in profile.functions):
        profile.notes.append(f"No function gained{' more than sampling noise' if samples else ''}.")
    return profile
