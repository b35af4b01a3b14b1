"""What this machine allows, and threads whose children all run on one core with a fixed address layout."""

import ctypes
import os
import random
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import psutil

from harness.system import container

_ADDR_NO_RANDOMIZE = 0x0040000
_CPUS = Path("/sys/devices/system/cpu")
# The first two lanes make do with little memory. Further ones must not shrink a worker's share of it.
_LEAST_LANE_BYTES, _AMPLE_LANE_BYTES = 1.5e9, 3.5e9


@cache
def pinnable_cores() -> list[int]:
    """Empty where pinning is not possible."""
    try:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
    except (AttributeError, OSError):
        return []
    return sorted(cores)


def physical_cores(cpus: Iterable[int], folder: Path = _CPUS) -> list[int]:
    """One of the CPUs on each core. Two threads of a core slow each other, and the clock cannot see it."""
    cores: dict[str, int] = {}
    for cpu in cpus:
        siblings = folder / f"cpu{cpu}/topology/thread_siblings_list"
        cores.setdefault(siblings.read_text() if siblings.exists() else str(cpu), cpu)
    return list(cores.values())


@cache
def core_count() -> int:
    """How many threads can run at once without being throttled."""
    return max(1, int(min(len(pinnable_cores()) or os.cpu_count() or 1, container.cpu_quota())))


@cache
def memory_size() -> float:
    return min(psutil.virtual_memory().total, container.memory_quota())


def lanes_for(cores: int, memory: float) -> int:
    return max(1, int(min(cores, max(min(2, memory / _LEAST_LANE_BYTES), memory / _AMPLE_LANE_BYTES))))


@cache
def lane_count() -> int:
    return lanes_for(min(len(physical_cores(pinnable_cores())), core_count()), memory_size())


@cache
def can_share_a_core() -> bool:
    """Two sides can run at once on one core if the kernel says how long each waited for it."""
    return bool(pinnable_cores()) and Path("/proc/self/schedstat").exists()


def _fix_layout() -> bool:
    # Containers may refuse, which only makes rounds spread more.
    return sys.platform == "linux" and bool(ctypes.CDLL(None).personality(_ADDR_NO_RANDOMIZE) != -1)


def layout_can_be_fixed() -> bool:
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_fix_layout).result()


def pinned_lanes() -> ThreadPoolExecutor:
    """Affinity and layout belong to a thread, and its children inherit them."""
    free = physical_cores(pinnable_cores())
    random.shuffle(free)  # or containers with a quota would all choose the host's first cores

    def settle() -> None:
        _fix_layout()
        if pinnable_cores():
            os.sched_setaffinity(0, {free.pop()})

    return ThreadPoolExecutor(lane_count(), initializer=settle)


def free_lane() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, initializer=_fix_layout)
