"""Every benchmark is timed on one core, where rounds agree best, and on all, where parallelism shows."""

import os

from msgspec import structs

from harness.comparison.paired import paired_row
from harness.rounds.cores import core_count, pinnable_cores
from harness.runs.model import CPU, TIME, Case

ALL_CORES = "time on all cores"  # a metric only until `settled` has named it
PARALLEL_SPEEDUP = 1.35


def can_pin() -> bool:
    return len(pinnable_cores()) > 1


def usable_cores() -> int:
    """How many cores a child that this thread starts now will see."""
    return len(os.sched_getaffinity(0)) if can_pin() else core_count()


def faster_on_all_cores(case: Case) -> list[int]:
    """The sides that seem so. It is no proof: the rounds on one core ran at other times."""
    values = {series.metric: series.values for series in case.series}
    sides = enumerate(zip(values.get(TIME, ()), values.get(ALL_CORES, ()), strict=False))
    return [side for side, (one, many) in sides if one and many and min(one) > PARALLEL_SPEEDUP * min(many)]


def settled(case: Case, rows: int, threaded: bool = False) -> Case:
    """A threaded case has `time` on all cores and `cpu` on one. Any other keeps only its `time` on one."""
    series = {found.metric: found for found in case.series}
    spread_out = series.pop(ALL_CORES, None)
    if spread_out and spread_out.values[0] and series[TIME].values[0]:
        pinned = series[TIME]
        # A finding is never dropped, even if a busy machine hid the speed-up.
        row = paired_row(case, spread_out, rows)
        if row.verdict == "regressed" or row.suspect:
            threaded |= paired_row(case, pinned, rows).verdict != "regressed"
        if threaded:
            series[TIME] = structs.replace(spread_out, metric=TIME)
            series[CPU] = structs.replace(pinned, metric=CPU)
            return structs.replace(case, series=list(series.values()), threaded=True)
    return structs.replace(case, series=list(series.values()))
