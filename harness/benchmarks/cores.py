"""Every benchmark is timed on one core, where rounds agree best, and on all, where parallelism shows."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import structs

from harness.comparison.paired import paired_row
from harness.rounds.cores import core_count, pinnable_cores
from harness.runs.model import CPU, TIME, Case

ALL_CORES = "time on all cores"  # a metric only until `settled` has named it
_PARALLEL_SPEEDUP = 1.35


def can_pin() -> bool:
    return len(pinnable_cores()) > 1


@contextmanager
def one_core() -> Iterator[None]:
    """Children started meanwhile share one core. The system moves other work to the cores left free."""
    cores = pinnable_cores()
    os.sched_setaffinity(0, {cores[os.getpid() % len(cores)]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def usable_cores() -> int:
    """How many cores a child that this thread starts now will see."""
    return len(os.sched_getaffinity(0)) if can_pin() else core_count()


def settled(case: Case, rows: int, threaded: bool = False) -> Case:
    """A threaded case has `time` on all cores and `cpu` on one. Any other keeps only its `time` on one."""
    series = {found.metric: found for found in case.series}
    spread_out = series.pop(ALL_CORES, None)
    if spread_out and spread_out.values[0] and series[TIME].values[0]:
        pinned = series[TIME]
        sides = zip(pinned.values, spread_out.values, strict=True)
        threaded |= any(min(one) > _PARALLEL_SPEEDUP * min(many) for one, many in sides)
        # A finding is never dropped, even if a busy machine hid the speed-up.
        row = paired_row(case, spread_out, rows)
        if row.verdict == "regressed" or row.suspect:
            threaded |= paired_row(case, pinned, rows).verdict != "regressed"
        if threaded:
            series[TIME] = structs.replace(spread_out, metric=TIME)
            series[CPU] = structs.replace(pinned, metric=CPU)
            return structs.replace(case, series=list(series.values()), threaded=True)
    return structs.replace(case, series=list(series.values()))
