"""cost.py OPERATION SHAPE ROUGH SIZE SECONDS: what a plant costs when one process switches it on and off.

It prints the time with the plant over the time without, for each pair of passes.
"""

import json
import os
import sys
import time
from pathlib import Path

import adapter
import rough
import slowdowns

operation, shape, on_rough_host, size, seconds = sys.argv[1:]
engine = adapter.load(os.environ["MODEL"])
items = json.loads(Path(os.environ["ITEMS"]).read_text())
if operation.startswith("decode"):
    items = [engine.encode(text).ids for text in items]
plant = slowdowns.Plant(getattr(engine, operation), shape, 0.0)
# The rough host's bookkeeping is part of a call, and so dilutes the plant.
call = rough.Host([1.0]).slowed(plant.call) if on_rough_host == "True" else plant.call
clock = time.perf_counter if shape in ("sleep", "stall") else time.thread_time
# Short slices meet the same machine. Whole periods keep a periodic plant within its slice.
step = slowdowns.PERIOD if len(items) >= slowdowns.PERIOD else 1
slices = [items[start : start + step] for start in range(0, len(items) - step + 1, step)]


def ratio(first: int) -> float:
    totals = [0.0, 0.0]
    for parity in (first, first + 1):
        for index, arguments in enumerate(slices):
            on = (index + parity) % 2
            plant.size = float(size) * on
            started = clock()
            for argument in arguments:
                call(argument)
            totals[on] += clock() - started
    return totals[1] / totals[0]


ratio(0)
ratios: list[float] = []
end = time.monotonic() + float(seconds)
while time.monotonic() < end:
    ratios += ratio(0), ratio(1)
print(ratios)
