"""Which functions gained, from each side's weighted stacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from harness.explain.model import Costs, Flame, Function, Gain, SamplingNoise, Stack
from harness.explain.renames import renamed

_LISTED = 15
_CERTAIN = 3.5  # standard errors: every function gets a try
# Past this, samples repeat because the work has long phases, which sampling measures well.
_MOST_ALIKE = 0.7
_NARROWEST = 0.002  # of head's total: a narrower flame cannot be seen
_DEEPEST = 60
_EXACT = SamplingNoise()
_ALL, _NOBODY = Function("(all)", ""), Function("", "")


def gains(base: Costs, head: Costs, noise: SamplingNoise = _EXACT) -> list[Gain]:
    found = [change for change in _changes(renamed(base, head), head, noise) if change.gain > 0]
    return sorted(found, key=lambda gain: (not gain.certain, -gain.gain))[:_LISTED]


def _changes(base: Costs, head: Costs, noise: SamplingNoise) -> list[Gain]:
    own = defaultdict[Function, list[float]](lambda: [0.0, 0.0])
    callers = defaultdict[Function, dict[Function, float]](lambda: defaultdict(float))
    for side, costs in enumerate((base, head)):
        for stack, cost in costs.items():
            own[stack[-1]][side] += cost
            callers[stack[-1]][stack[-2] if stack[1:] else _NOBODY] += cost if side else -cost
    _allow_for_inlining(own, callers)
    totals = sum(base.values()), sum(head.values())
    found = []
    for function, (old, new) in own.items():
        if not math.isclose(new, old):
            sides = zip((old, new), totals, noise.per_sample, strict=True)
            variance = sum(cost * unit * max(1 - cost / total, 0) for cost, total, unit in sides if total)
            variance += (min(old, new) * noise.scale) ** 2
            found.append(
                Gain(
                    function=function.name,
                    file=function.file,
                    base=old,
                    head=new,
                    gain=new - old,
                    share=(new - old) / totals[0] if totals[0] else None,
                    certain=abs(new - old) > _CERTAIN * math.sqrt(variance),
                    caller=max(callers[function], key=callers[function].__getitem__).name,
                )
            )
    return found


def _allow_for_inlining(
    own: dict[Function, list[float]], callers: dict[Function, dict[Function, float]]
) -> None:
    """Cost that only moved between a caller and a function that one side lacks is not a gain of either."""
    for function, (old, new) in [(function, tuple(costs)) for function, costs in own.items()]:
        caller = max(callers[function], key=lambda other: abs(callers[function][other]))
        if bool(old) == bool(new) or caller not in own:
            continue
        lost = own[caller][0] - own[caller][1]
        moved = min(lost, new) if new else max(lost, -old)
        if moved / (new - old) >= 0.5:
            own[function][0] += moved
            own[caller][0] -= moved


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


def flame(base: Costs, head: Costs, noise: SamplingNoise = _EXACT) -> Flame:
    """Head's call paths. Sides are compared by function: one inlined frame changes every path below it."""
    base = renamed(base, head)
    gained = {(c.function, c.file): c.gain for c in _changes(base, head, noise) if c.certain}
    old, new = _with_callees(base), _with_callees(head)
    narrowest = _NARROWEST * new[_ALL]

    def grow(function: Function, costs: Costs, depth: int) -> Flame:
        below = defaultdict[Function, dict[Stack, float]](dict)
        for stack, cost in costs.items():
            if depth < min(len(stack), _DEEPEST):
                below[stack[depth]][stack] = cost
        wide = [callee for callee in sorted(below) if sum(below[callee].values()) > narrowest]
        return Flame(
            function=function.name,
            file=function.file,
            cost=sum(costs.values()),
            base=old[function],
            head=new[function],
            gain=gained.get(function, 0.0),
            children=[grow(callee, below[callee], depth + 1) for callee in wide],
        )

    return grow(_ALL, head, 0)


def _with_callees(costs: Costs) -> dict[Function, float]:
    totals = defaultdict[Function, float](float)
    for stack, cost in costs.items():
        for function in {_ALL, *stack}:
            totals[function] += cost
    return totals


def scaled(weights: Counter[Stack], factor: float) -> Costs:
    return {stack: weight * factor for stack, weight in weights.items()}
