"""What keeps growing, pass after pass, is a leak at any size."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from harness.runs.model import LEAKED_DESCRIPTORS, LEAKED_MEMORY, LEAKED_THREADS

# Windows of 1, 2, 4... passes. A cache that is still filling after all of them is taken for a leak.
_LEAST_WINDOWS, _MOST_WINDOWS, _MOST_SECONDS = 3, 7, 4.0
_EXCESS = 1.1
# A tokenizer that is made and dropped leaves the allocator in a different state each time.
_TOKENIZER_NOISE = 256


class _Gauge(NamedTuple):
    metric: str
    least_a_call: float  # less than both of these is noise
    least_a_pass: float
    plenty: float  # in one window: going on might exhaust the machine


_GAUGES = {
    "bytes": _Gauge(LEAKED_MEMORY, 1, 256, 1e8),
    # Coarse, but it sees an engine's own allocator.
    "resident": _Gauge(LEAKED_MEMORY, 64, 65_536, 1e8),
    "descriptors": _Gauge(LEAKED_DESCRIPTORS, 0, 0, 100),
    "threads": _Gauge(LEAKED_THREADS, 0, 0, 100),
}

# Runs so many passes. Returns how much each gauge grew on base and on head, and the seconds taken.
Window = Callable[[int], tuple[Sequence[Mapping[str, float]], float]]


def find_leaks(window: Window, calls: int, makes_tokenizers: bool) -> dict[str, list[float]]:
    """Each side's growth for one call, in the metrics where head's exceeds base's in every window."""
    growing = dict(_GAUGES)
    found: dict[str, list[float]] = {}
    spent = 0.0
    for index in range(_MOST_WINDOWS):
        passes = 2**index
        (base, head), seconds = window(passes)
        spent += seconds
        found = {}
        for name, gauge in list(growing.items()):
            noisy = makes_tokenizers and name == "bytes"
            least = passes * max(gauge.least_a_call * calls, gauge.least_a_pass * (_TOKENIZER_NOISE**noisy))
            old, new = max(0, base.get(name, 0)), head.get(name, 0)
            if name in base and new > _EXCESS * old + least:
                found.setdefault(gauge.metric, [(old > least) * old / passes / calls, new / passes / calls])
            else:
                del growing[name]
        plenty = index > 0 and any(head[name] > gauge.plenty for name, gauge in growing.items())
        if not growing or plenty or (index + 1 >= _LEAST_WINDOWS and spent > _MOST_SECONDS):
            break
    return found
