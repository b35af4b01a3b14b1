"""Which functions gained, from each side's weighted stacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from harness.explain.model import Flame, Function, Gain, Stack

_LISTED = 15
_CERTAIN = 3.5  # standard errors: every function gets a try
# Past this, samples repeat because the work has long phases, which sampling measures well.
_MOST_ALIKE = 0.7
_NARROWEST = 0.002  # of head's total: a narrower flame cannot be seen
_DEEPEST = 60

Costs = Mapping[Stack, float]


def gains(base: Costs, head: Costs, per_sample: Sequence[float] = (0.0, 0.0)) -> list[Gain]:
    """`per_sample` is the cost of one independent sample on each side, or 0 where nothing is sampled."""
    own = defaultdict[Function, list[float]](lambda: [0.0, 0.0])
    callers = defaultdict[Function, dict[str, float]](lambda: defaultdict(float))
    for side, costs in enumerate((base, head)):
        for stack, cost in costs.items():
            own[stack[-1]][side] += cost
            callers[stack[-1]][stack[-2].name if stack[1:] else ""] += cost if side else -cost
    totals = sum(base.values()), sum(head.values())
    found = []
    for function, (old, new) in own.items():
        if new > old and not math.isclose(new, old):
            sides = zip((old, new), totals, per_sample, strict=True)
            variance = sum(cost * unit * max(1 - cost / total, 0) for cost, total, unit in sides if total)
            found.append(
                Gain(
                    function=function.name,
                    file=function.file,
                    base=old,
                    head=new,
                    gain=new - old,
                    share=(new - old) / totals[0] if totals[0] else None,
                    certain=new - old > _CERTAIN * math.sqrt(variance),
                    caller=max(callers[function], key=callers[function].__getitem__),
                )
            )
    return sorted(found, key=lambda gain: (not gain.certain, -gain.gain))[:_LISTED]


def clumping(samples: Sequence[Stack]) -> float:
    """How many samples are worth one independent sample.

    While a worker waits for a busy core, it is sampled again and again in the same place.
    """
    by_chance = sum((count / len(samples)) ** 2 for count in Counter(samples).values())
    if by_chance == 1:
        return 1.0
    repeated = fmean(earlier == later for earlier, later in pairwise(samples))
    likeness = min(max((repeated - by_chance) / (1 - by_chance), 0.0), _MOST_ALIKE)
    return (1 + likeness) / (1 - likeness)


def flame(base: Costs, head: Costs) -> Flame:
    narrowest = _NARROWEST * sum(head.values())

    def grow(function: Function, sides: Sequence[Costs], depth: int) -> Flame:
        below = defaultdict[Function, list[dict[Stack, float]]](lambda: [{}, {}])
        for side, costs in enumerate(sides):
            for stack, cost in costs.items():
                if depth < min(len(stack), _DEEPEST):
                    below[stack[depth]][side][stack] = cost
        wide = [callee for callee in sorted(below) if sum(below[callee][1].values()) > narrowest]
        old, new = (sum(costs.values()) for costs in sides)
        children = [grow(callee, below[callee], depth + 1) for callee in wide]
        return Flame(function=function.name, file=function.file, base=old, head=new, children=children)

    return grow(Function("all", ""), (base, head), 0)


def scaled(weights: Counter[Stack], factor: float) -> Costs:
    return {stack: weight * factor for stack, weight in weights.items()}
