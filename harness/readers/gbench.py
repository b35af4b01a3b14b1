"""Google Benchmark's JSON, and the rules for its rows, which its console output shares."""

import re
from typing import Any, Literal

import msgspec

from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.model import CPU, TIME, TIMING_METRICS, Direction, Summary
from harness.runs.units import SECONDS

_AGGREGATE_SUFFIX = re.compile(r"(.+)_(mean|median|stddev|cv)")


class Line(msgspec.Struct):
    """One repetition or aggregate, with times in seconds."""

    name: str
    figures: dict[str, float]
    aggregate: str | None = None  # "" for a repetition; None where only the name can tell
    directions: dict[str, Direction] = {}  # where the output tells more than a counter's name


class _GoogleEntry(msgspec.Struct):
    name: str
    run_name: str = ""
    run_type: str = ""
    aggregate_name: str = ""
    real_time: float | None = None
    cpu_time: float | None = None
    time_unit: Literal["ns", "us", "ms", "s"] = "ns"
    error_occurred: bool = False
    error_message: str = ""
    skipped: bool = False


_NOT_COUNTERS = {
    *_GoogleEntry.__struct_fields__,
    "iterations",
    "repetitions",
    "repetition_index",
    "threads",
    "family_index",
    "per_family_instance_index",
}


def read_json(document: dict[str, Any], recorder: ResultRecorder) -> None:
    lines = []
    for fields in document["benchmarks"]:
        entry = msgspec.convert(fields, _GoogleEntry)
        if entry.error_occurred:
            recorder.fail(entry.name, entry.error_message or "The benchmark reported an error.")
        elif "real_time" in fields and entry.real_time is None:
            raise FormatError(f"the real_time of {entry.name} is null")
        elif entry.real_time is not None and not entry.skipped:
            lines.append(_to_line(entry, fields))
    if not lines and not recorder.results.failures:
        raise FormatError("no Google Benchmark row in it has a real_time")
    record_lines(lines, recorder)


def _to_line(entry: _GoogleEntry, fields: dict[str, Any]) -> Line:
    times = {TIME: entry.real_time, CPU: entry.cpu_time}
    figures = {metric: time * SECONDS[entry.time_unit] for metric, time in times.items() if time is not None}
    for key, value in fields.items():
        if key not in _NOT_COUNTERS and type(value) in (int, float):
            figures[counter_name(key)] = float(value)
    if entry.run_type == "iteration":
        return Line(entry.name, figures, "")
    if entry.aggregate_name:
        return Line(
            entry.run_name or entry.name.removesuffix(f"_{entry.aggregate_name}"),
            figures,
            entry.aggregate_name,
        )
    unnamed = entry.run_type == "aggregate" and not _AGGREGATE_SUFFIX.fullmatch(entry.name)
    return Line(entry.name, figures, "mean" if unnamed else None)


def counter_name(key: str) -> str:
    return f"{key}-counter" if key in TIMING_METRICS else key


def record_lines(lines: list[Line], recorder: ResultRecorder) -> None:
    """Repetitions are samples. Aggregates count only where the repetitions were left out."""
    names = {line.name for line in lines}
    aggregates: dict[str, dict[str, dict[str, float]]] = {}
    repeated = set()
    for line in lines:
        name, aggregate = line.name, line.aggregate
        # `BM_mean` may be a benchmark of its own; a true aggregate has a standard deviation beside it.
        if (
            aggregate is None
            and (suffix := _AGGREGATE_SUFFIX.fullmatch(name))
            and f"{suffix[1]}_stddev" in names
        ):
            name, aggregate = suffix.groups()
        if aggregate:
            aggregates.setdefault(name, {})[aggregate] = line.figures
            continue
        repeated.add(name)
        for metric, value in line.figures.items():
            recorder.add_samples(name, metric, _unit(metric), [value])
    for name, found in aggregates.items():
        if name not in repeated:
            for metric, center in (found.get("median") or found.get("mean", {})).items():
                spread = found.get("stddev", {}).get(metric)
                summary = (
                    Summary(center) if spread is None else Summary(center, center - spread, center + spread)
                )
                recorder.add_summary(name, metric, _unit(metric), summary)
    directions = {metric: better for line in lines for metric, better in line.directions.items()}
    for benchmark in recorder.results.benchmarks if directions else ():
        for metric, known in benchmark.metrics.items():
            if known.assumed and metric in directions:
                known.better, known.assumed = directions[metric], False


def _unit(metric: str) -> str:
    return "second" if metric in TIMING_METRICS else metric
