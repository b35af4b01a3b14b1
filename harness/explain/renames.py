"""Following a function that head knows by another name, or in another file."""

import math
from collections import defaultdict

from harness.explain.model import Costs, Function, Stack

_MOST_UNLIKE = 2.0  # the ratio of the two costs
_SLIGHT = 0.01  # of base's total: costs below it are alike, whatever their ratio


def renamed(base: Costs, head: Costs) -> Costs:
    """Base with head's names. A pair is one side's each, with the same caller and much the same cost."""
    while names := _pairs(base, head):
        merged = defaultdict[Stack, float](float)
        for stack, cost in base.items():
            merged[tuple(names.get(function, function) for function in stack)] += cost
        base = merged
    return base


def _pairs(base: Costs, head: Costs) -> dict[Function, Function]:
    gone, come = _only_in(base, head), _only_in(head, base)
    slight = _SLIGHT * sum(base.values())

    def unlikeness(before: list[float], after: list[float]) -> list[float]:
        """Either cost may match: a function's own stays the same when it is its callee that gained."""
        return sorted((max(pair) + slight) / (min(pair) + slight) for pair in zip(before, after, strict=True))

    candidates = sorted(
        (old.name != new.name, math.prod(ratios), old, new)
        for caller, callees in gone.items()
        for old, before in callees.items()
        for new, after in come[caller].items()
        if (ratios := unlikeness(before, after))[0] <= _MOST_UNLIKE or old.name == new.name
    )
    names: dict[Function, Function] = {}
    for *_, old, new in candidates:
        if old not in names and new not in names.values():
            names[old] = new
    return names


def _only_in(costs: Costs, other: Costs) -> dict[Stack, dict[Function, list[float]]]:
    """By caller, the functions that `other` lacks, and what they cost with their callees and without."""
    shared = {function for stack in other for function in stack}
    found = defaultdict[Stack, dict[Function, list[float]]](lambda: defaultdict(lambda: [0.0, 0.0]))
    for stack, cost in costs.items():
        for depth, function in enumerate(stack):
            if cost and function not in shared:
                both = found[stack[:depth][-1:]][function]
                both[0] += cost
                both[1] += cost * (depth == len(stack) - 1)
    return found
