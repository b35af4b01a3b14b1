"""What profiling found: all that its renderers show."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct


class Function(NamedTuple):
    name: str
    file: str


Stack = tuple[Function, ...]  # outermost first
Costs = Mapping[Stack, float]
Sampler = Callable[[float], list[Stack]]  # runs one side for about so many seconds


class SamplingNoise(NamedTuple):
    per_sample: Sequence[float] = (0.0, 0.0)  # the cost of one independent sample on each side
    scale: float = 0.0  # the relative standard error of head's total against base's


class Gain(Struct, kw_only=True):
    """What a function costs by itself, without the engine's functions that it calls."""

    function: str
    file: str
    base: float
    head: float
    gain: float
    share: float | None  # the gain, as a fraction of base's total
    certain: bool  # larger than sampling noise
    caller: str  # through which most of the gain came


class Flame(Struct, kw_only=True):
    """A call path of head's. Costs include callees."""

    function: str
    file: str
    cost: float  # on this path; `base` and `head` are the function's over all paths
    base: float
    head: float
    gain: float  # in the function's own cost, over all paths; 0 if it is within noise
    children: list["Flame"]


class Profile(Struct, kw_only=True):
    name: str  # of the case
    metric: str
    unit: str
    base: float
    head: float
    samples: tuple[int, int] | None  # None for memory
    functions: list[Gain]  # the largest certain gain first
    flame: Flame
    notes: list[str] = []
