"""A plant's truth is its cost when it is switched on and off inside one process."""

import json
import math
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.verdicts.plants import PLANTS, engine_files, workloads
from benchmarks.verdicts.programs import run_on
from benchmarks.verdicts.repositories import digest, write_files
from harness.stats.paired import estimate

Cost = Callable[[float, float], float]  # from a size, and the seconds to measure for
_STEP_SECONDS = (1, 2, 4)


def cost_from(printed: str) -> float:
    return math.expm1(estimate([math.log(ratio) for ratio in json.loads(printed)]).center)


def engine_cost(folder: Path, name: str, size: float, seconds: float) -> float:
    plant = PLANTS[name]
    write_files(folder / "engine", engine_files())
    threads = (os.cpu_count() or 1) if plant.shape == "stall" else 1
    words = map(str, (workloads()[plant.case].definition.operation, plant.shape, plant.rough, size, seconds))
    return cost_from(
        run_on(plant.case, sys.executable, "cost.py", *words, cwd=folder / "engine", threads=threads)
    )


def calibrate(cost: Cost, target: float) -> float:
    """The size that costs `target`. A repeated call finds warm caches, so 3% more calls cost less than 3%."""
    size = target
    for seconds in _STEP_SECONDS:
        # A disturbed reading must not throw the size far.
        size *= target / min(max(cost(size, seconds), target / 2), target * 2)
    return size


def calibrated(folder: Path, name: str, source: object, cost: Cost, target: float) -> float:
    """Kept until `source` changes, so that a resumed run has the same plants."""
    file = folder / "sizes" / f"{name}-{digest((source, target))}"
    if not file.exists():
        write_files(file.parent, {file.name: str(calibrate(cost, target))})
    return float(file.read_text())


def engine_size(folder: Path, name: str) -> float:
    plant = PLANTS[name]
    return calibrated(folder, name, (engine_files(), plant), partial(engine_cost, folder, name), plant.cost)
