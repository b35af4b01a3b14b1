"""Where allocations are made, with native frames."""

from __future__ import annotations

import gc
from collections import Counter
from pathlib import Path
from typing import Any, Callable

from .memory import import_memray


def by_stack(work: Callable[[], None], metric: str, library: str, capture: str) -> list[Any]:
    """Pairs of a stack and its amount of `metric`. A stack lists [function, file], outermost first."""
    memray = import_memray(library)
    destination = memray.FileDestination(capture, overwrite=True, compress_on_exit=False)
    try:
        with memray.Tracker(destination=destination, trace_python_allocators=True, native_traces=True):
            work()
            gc.collect()
        reader = memray.FileReader(capture)
        records = {
            "peak-memory": reader.get_high_watermark_allocation_records,
            "retained-memory": reader.get_leaked_allocation_records,
        }.get(metric, reader.get_allocation_records)()
        amounts: Counter[tuple[int, int]] = Counter()
        stacks = {}
        for record in records:
            if record.size:  # or else it frees memory
                key = record.stack_id, record.native_stack_id
                amounts[key] += 1 if metric == "allocations" else record.size
                if key not in stacks:
                    stacks[key] = [frame[:2] for frame in reversed(record.hybrid_stack_trace())]
    finally:
        Path(capture).unlink(missing_ok=True)
    return [(stacks[key], amount) for key, amount in amounts.items()]
