"""Threads whose children all run on one core, with a fixed address layout, where the system allows."""

import ctypes
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

_MAX_LANES = 4
_ADDR_NO_RANDOMIZE = 0x0040000


@cache
def pinnable_cores() -> list[int]:
    """Empty where pinning is not possible."""
    try:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
    except (AttributeError, OSError):
        return []
    return sorted(cores)


def core_count() -> int:
    return len(pinnable_cores()) or os.cpu_count() or 1


def lane_count() -> int:
    # Half of a larger machine's CPUs are usually second threads of the same cores.
    cores = len(pinnable_cores())
    return max(1, cores if cores <= 2 else min(cores // 2, _MAX_LANES))


def _fix_layout() -> bool:
    # Containers may refuse, which only makes rounds spread more.
    return sys.platform == "linux" and bool(ctypes.CDLL(None).personality(_ADDR_NO_RANDOMIZE) != -1)


def layout_can_be_fixed() -> bool:
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_fix_layout).result()


def pinned_lanes() -> ThreadPoolExecutor:
    """Affinity and layout belong to a thread, and its children inherit them."""
    cores = pinnable_cores()
    free = cores[:: max(1, len(cores) // lane_count())]

    def settle() -> None:
        _fix_layout()
        if cores:
            os.sched_setaffinity(0, {free.pop()})

    return ThreadPoolExecutor(lane_count(), initializer=settle)


def free_lane() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, initializer=_fix_layout)
