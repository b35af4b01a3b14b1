"""What kind of machine this is."""

import math
import time
from statistics import quantiles

from harness.doctor.model import Host, Kind
from harness.rounds.cores import core_count, lane_count, memory_size, pinnable_cores
from harness.system import container

_WATCH_SECONDS = 1.0
_CHUNK = 50_000  # about a millisecond
_ROUGH_SWING = 1.25
_BUSY_SHARE = 0.9


def kind_of(cpu_seconds: list[float], wall_seconds: float) -> Kind:
    """From the CPU time of many equal chunks of work, and the wall time of them all."""
    deciles = quantiles(cpu_seconds, n=10)
    if deciles[-1] > _ROUGH_SWING * deciles[0]:
        return "rough"
    return "busy" if sum(cpu_seconds) < _BUSY_SHARE * wall_seconds else "calm"


def describe_host() -> Host:
    chunks, started = [], time.perf_counter()
    while (elapsed := time.perf_counter() - started) < _WATCH_SECONDS:
        before = time.thread_time()
        sum(range(_CHUNK))
        chunks.append(time.thread_time() - before)
    quota = container.cpu_quota()
    return Host(
        kind=kind_of(chunks, elapsed),
        cores=core_count(),
        pairs=lane_count(),
        pinned=bool(pinnable_cores()),
        cpu_quota=quota if math.isfinite(quota) else None,
        memory=memory_size(),
    )
