"""pytest-benchmark's JSON."""

from typing import Any

import msgspec

from harness.readers.recorder import ResultRecorder
from harness.runs.model import TIME, Summary


class _Stats(msgspec.Struct):
    median: float
    rounds: int
    q1: float | None = None
    q3: float | None = None
    data: list[Any] = []


class _PytestEntry(msgspec.Struct):
    name: str
    stats: _Stats
    fullname: str = ""


def read(document: dict[str, Any], recorder: ResultRecorder) -> None:
    for entry in msgspec.convert(document["benchmarks"], list[_PytestEntry]):
        name, stats = entry.fullname or entry.name, entry.stats
        # Data that was cut short no longer stands for the run; the summary still does.
        if stats.data and len(stats.data) >= stats.rounds:
            recorder.add_samples(name, TIME, "second", msgspec.convert(stats.data, list[float]))
        else:
            quartiles = (stats.q1, stats.q3) if stats.rounds > 1 else (None, None)
            recorder.add_summary(name, TIME, "second", Summary(stats.median, *quartiles, stats.rounds))
