"""hyperfine's `--export-json`. Every run is a process, and so a sample."""

from typing import Any

import msgspec

from harness.readers.recorder import FormatError, Recorder
from harness.runs.model import CPU, PEAK_MEMORY, TIME, Summary


class _Entry(msgspec.Struct):
    command: str
    mean: float | None = None
    stddev: float | None = None
    user: float | None = None
    system: float = 0.0
    times: list[float] | None = None
    memory_usage_byte: list[float] | None = None
    exit_codes: list[int | None] = []  # None: killed by a signal


def read(document: dict[str, Any], recorder: Recorder) -> None:
    for entry in msgspec.convert(document["results"], list[_Entry]):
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
        if entry.memory_usage_byte:
            recorder.add_samples(name, PEAK_MEMORY, "byte", entry.memory_usage_byte)
