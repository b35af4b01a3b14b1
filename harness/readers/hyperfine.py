"""hyperfine's `--export-json`. Every run is a process, and so a sample."""

from itertools import pairwise
from statistics import median
from typing import Any

import msgspec

from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.model import CPU, MEMORY_FLOOR, PEAK_MEMORY, TIME, Summary

_HIDDEN = (
    "hyperfine's memory figure hides a command that needs less than an earlier one. "
    "To compare its memory, give it a run of hyperfine of its own."
)


class _HyperfineEntry(msgspec.Struct):
    command: str
    mean: float | None = None
    stddev: float | None = None
    user: float | None = None
    system: float = 0.0
    times: list[float] | None = None
    memory_usage_byte: list[float] | None = None
    exit_codes: list[int | None] = []  # None: killed by a signal


def read(document: dict[str, Any], recorder: ResultRecorder) -> None:
    entries = msgspec.convert(document["results"], list[_HyperfineEntry])
    for entry in entries:
        name = entry.command
        if bad := [code for code in entry.exit_codes if code != 0]:
            ending = "a signal" if bad[0] is None else f"exit code {bad[0]}"
            recorder.fail(
                name, f"{len(bad)} of {len(entry.exit_codes)} runs failed, the first with {ending}."
            )
            continue
        if entry.times:
            recorder.add_samples(name, TIME, "second", entry.times)
        elif entry.mean is not None:
            mean, spread = entry.mean, entry.stddev
            summary = Summary(mean) if spread is None else Summary(mean, mean - spread, mean + spread)
            recorder.add_summary(name, TIME, "second", summary)
        else:
            raise FormatError(f"'{name}' has neither times nor a mean")
        if entry.user is not None:
            recorder.add_summary(name, CPU, "second", Summary(entry.user + entry.system))
    _read_memory(entries, recorder)


def _read_memory(entries: list[_HyperfineEntry], recorder: ResultRecorder) -> None:
    """hyperfine gives the most that any of its children has used so far, earlier commands included."""
    figures = [figure for entry in entries for figure in entry.memory_usage_byte or ()]
    cumulative = all(before <= after for before, after in pairwise(figures))
    inherited, notes = 0.0, []
    for entry in entries:
        # The figure is 0 on Windows.
        if not (peaks := entry.memory_usage_byte) or not any(peaks):
            continue
        if all(code == 0 for code in entry.exit_codes):
            recorder.add_samples(entry.command, PEAK_MEMORY, "byte", peaks)
            if inherited and median(peaks) <= inherited + MEMORY_FLOOR:
                recorder.benchmark(entry.command).metrics[PEAK_MEMORY].ceiling = True
                notes = [_HIDDEN]
        inherited = peaks[-1] if cumulative else 0.0
    recorder.results.notes += notes
