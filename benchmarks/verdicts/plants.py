"""The planted slowdowns, and the files of an engine that has one."""

import json
from dataclasses import dataclass
from functools import cache

from benchmarks.verdicts.repositories import PROJECTS, Files, read_files
from harness.bundle import ENGINES
from harness.pipeline.request import Request
from harness.runs.model import CPU, TIME
from harness.settings.config import find_project
from harness.workloads.workload import Workload

TOKENIZERS = "tokenizers==0.23.3"


@cache
def workloads() -> dict[str, Workload]:
    return {workload.name: workload for workload in Request(project=find_project()).workloads()}


@dataclass(frozen=True)
class Plant:
    """It slows one operation on one model: those of `case`, whose row for `metric` should show `cost`."""

    case: str = "gpt2/encode"
    shape: str = "uniform"
    metric: str = TIME
    cost: float = 0.03
    rough: bool = False

    @property
    def base(self) -> str:
        return "base" + f"-{self.shape}" * (self.shape != "uniform") + "-rough" * self.rough

    def affected(self) -> list[str]:
        """The cases that make the slowed call."""
        own = workloads()[self.case].definition
        operations = ("encode", "concurrent") if own.operation == "encode" else (own.operation,)
        cases = {name: workload.definition for name, workload in workloads().items()}
        return [name for name, it in cases.items() if it.model == own.model and it.operation in operations]

    def settings(self, size: float) -> Files:
        workload = workloads()[self.case]
        assert workload.model
        where = {"operation": workload.definition.operation, "model_bytes": workload.model.stat().st_size}
        return {"plant.json": json.dumps(where | {"shape": self.shape, "size": size, "rough": self.rough})}


AMONG_ALL = {
    "gpt2-encode": Plant(),
    "bert-decode": Plant("bert/decode"),
    "llama3-stream": Plant("llama3/decode-stream"),
    "albert-encode": Plant("albert/encode"),
    "llama3-batch": Plant("llama3/encode-batch", metric=CPU),
}
SHAPES = {
    "rare": Plant(shape="rare"),
    "periodic": Plant(shape="periodic"),
    "sleep": Plant(shape="sleep"),
    "stall": Plant("gpt2/encode-batch", "stall", cost=0.15),
}
PLANTS = AMONG_ALL | SHAPES | {"gpt2-encode-rough": Plant(rough=True)}


def engine_files() -> Files:
    bundled = read_files(ENGINES / "tokenizers") | read_files(ENGINES / "shared")
    sources = {name: text for name, text in bundled.items() if name.endswith(".py")}
    return sources | read_files(PROJECTS / "planted")


def variants(sizes: dict[str, float]) -> dict[str, Files]:
    """By tag: the bases, `same` and `same-rough`, and each plant."""
    unplanted = {"same": Plant(), "same-rough": Plant(rough=True)}
    unplanted |= {plant.base: Plant(shape=plant.shape, rough=plant.rough) for plant in PLANTS.values()}
    files = {tag: plant.settings(0.0) for tag, plant in unplanted.items()}
    return files | {name: plant.settings(sizes[name]) for name, plant in PLANTS.items()}
