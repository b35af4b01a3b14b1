"""Counting native and Python allocations with memray, which the harness installs beside the engine."""

from __future__ import annotations

import gc
import importlib
import sys
from pathlib import Path
from typing import Any, Callable


def import_memray(library: str) -> Any:
    sys.path.insert(0, library)
    try:
        importlib.import_module("memray")
        return importlib.import_module("memray._memray")
    finally:
        sys.path.remove(library)


def count(work: Callable[[], None], library: str, capture: str) -> dict[str, int]:
    memray = import_memray(library)
    destination = memray.FileDestination(capture, overwrite=True, compress_on_exit=False)
    try:
        with memray.Tracker(destination=destination, trace_python_allocators=True, memory_interval_ms=1000):
            # Stacks are not needed, and following them makes pure Python several times slower.
            sys.setprofile(None)
            work()
            gc.collect()
        totals = memray.compute_statistics(capture, num_largest=1)
        retained = sum(record.size for record in memray.FileReader(capture).get_leaked_allocation_records())
    finally:
        Path(capture).unlink(missing_ok=True)
    return {
        "peak-memory": totals.peak_memory_allocated,
        "retained-memory": retained,
        "bytes-allocated": totals.total_memory_allocated,
        "allocations": totals.total_num_allocations,
    }
