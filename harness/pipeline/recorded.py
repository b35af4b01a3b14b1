"""Comparing results that were recorded earlier, by the harness or by another tool."""

import gc
from collections.abc import Sequence

from harness.pipeline.request import Request
from harness.readers import Results, read_results, results_from_run, run_from_results
from harness.readers.failures import filtered
from harness.runs.model import Run
from harness.runs.store import MANIFEST, load_run
from harness.sides.words import Recorded


def compare_recorded(sides: Sequence[Recorded], request: Request) -> Run:
    gc.disable()  # large files make millions of objects and no cycles: collecting would double the time
    thresholds = request.thresholds()
    run = run_from_results([side.label for side in sides], list(map(_results, sides)))
    if request.filters:
        kept = filtered([case.name for case in run.cases], request.filters)
        run.cases = [case for case in run.cases if case.name in kept]
    if thresholds.general or thresholds.by_case:
        for case in run.cases:
            for series in case.series:
                series.threshold = thresholds.of(case.name, series.metric, case.threaded)
    return run


def _results(side: Recorded) -> Results:
    if side.path.name == MANIFEST:
        return results_from_run(load_run(side.path.parent))
    if (side.path / MANIFEST).is_file():
        return results_from_run(load_run(side.path))
    return read_results(side.path)
