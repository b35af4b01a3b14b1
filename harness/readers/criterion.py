"""Criterion.rs: the summaries that it prints, and the samples that it keeps under `target/criterion`."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from harness.readers.limits import MAX_FOLDERS, TooLarge, check_json
from harness.readers.recorder import FormatError, ResultRecorder
from harness.readers.text import load_text
from harness.runs.model import TIME, Summary
from harness.runs.units import magnitude, seconds_per

_ESTIMATE = re.compile(r"(time|thrpt): +\[([^\]%]{0,200})\]")
_PROGRESS = re.compile(r"Benchmarking (.{1,1000}): (Warming up|Collecting(?= \d)|Analyzing)")
_ANNOUNCEMENT = re.compile(r"Benchmarking (?!.*: (?:Warming|Collecting|Analyzing))(.*[^.?!:])")
_CUT_ESTIMATE = re.compile(r"(?:time|thrpt): +\[[^\]\n]*\Z")
_THROUGHPUT = re.compile(r"([KMGT]i?)?(B|b|elem)/s")
_PADDED = "time:   ["
_MAX_DEPTH = 8

_Document = TypeVar("_Document")


def read_console(text: str, recorder: ResultRecorder) -> None:
    name = previous = ""
    padded = _PADDED in text
    for line in map(str.strip, text.split("\n")):
        if estimate := _ESTIMATE.search(line):
            # A name may have spaces too, so it is the lost padding that tells a sentence from a result.
            among_words = len(line[: estimate.start()].split()) > 1 or estimate.end() < len(line)
            if among_words and padded and estimate[0].startswith("time: ["):
                continue
            if estimate[1] == "time":
                # A long name stands alone on the line above.
                name = line[: estimate.start()].strip() or previous
            if name:
                recorder.add_summary(name, *_parse_estimate(estimate[2], is_time=estimate[1] == "time"))
        elif line and not line.startswith(("Benchmarking ", "Warning: ")):
            previous = line
    if _CUT_ESTIMATE.search(text[-200:]):
        recorder.fail("", f"The log stops in the middle of a line: {previous}", {})


def last_started(text: str) -> str:
    started: list[tuple[str, str]] = _PROGRESS.findall(text)
    return started[-1][0] if started else ""


def starts(text: str) -> Counter[str]:
    """How often each benchmark was started. A log may have lost any of the lines of progress."""
    stages = Counter(_PROGRESS.findall(text))
    return Counter({name: count for (name, _), count in reversed(stages.most_common())})


def announced_last(text: str) -> str:
    """The name on the log's last line, if that is the one that Criterion prints before it warms up."""
    announcement = _ANNOUNCEMENT.fullmatch(text.rstrip().rpartition("\n")[2].strip())
    return announcement[1] if announcement else ""


def _parse_estimate(text: str, *, is_time: bool) -> tuple[str, str, Summary]:
    words = text.split()
    try:
        (low, _), (center, unit), (high, _) = (
            _in_base_unit(float(value), unit, is_time)
            for value, unit in zip(words[::2], words[1::2], strict=True)
        )
    except ValueError:
        raise FormatError(f"[{text[:200]}] is not Criterion's [LOW ESTIMATE HIGH]") from None
    return TIME if unit == "second" else unit, unit, Summary(center, min(low, high), max(low, high))


def _in_base_unit(value: float, unit: str, is_time: bool) -> tuple[float, str]:
    if is_time and (factor := seconds_per(unit)):
        return value * factor, "second"
    if rate := _THROUGHPUT.fullmatch(unit):
        return value * magnitude(rate[1] or ""), f"{rate[2]}/s"
    return value, unit  # a custom measurement, such as cycles


class _Identity(msgspec.Struct):
    full_id: str
    throughput: dict[str, float | dict[str, float]] | None = None


class _Sample(msgspec.Struct):
    iters: list[Annotated[float, msgspec.Meta(gt=0)]]
    times: list[Annotated[float, msgspec.Meta(gt=0)]]


def read_tree(root: Path, recorder: ResultRecorder) -> None:
    """Reads each benchmark's latest run, `new/`; or `root` itself, if it is one saved baseline."""
    for folder in _run_folders(root):
        identity, sample = _load(folder / "benchmark.json", _Identity), _load(folder / "sample.json", _Sample)
        if not sample.times or len(sample.times) != len(sample.iters):
            raise FormatError(f"{folder / 'sample.json'} does not have one time for each iteration count")
        seconds = [time / count * 1e-9 for time, count in zip(sample.times, sample.iters, strict=True)]
        recorder.add_samples(identity.full_id, TIME, "second", seconds)
        for kind, work in (identity.throughput or {}).items():
            for part, amount in work.items() if isinstance(work, dict) else [(kind, work)]:
                unit = {"elements": "elem/s", "bits": "b/s"}.get(part.lower(), "B/s")
                rates = [amount / time for time in seconds if time]
                recorder.add_samples(identity.full_id, unit, unit, rates)


def _run_folders(root: Path) -> list[Path]:
    if (root / "benchmark.json").is_file():
        return [root]
    found = []
    for visited, (folder, children, files) in enumerate(os.walk(root)):
        path = Path(folder)
        if visited > MAX_FOLDERS:
            raise TooLarge(MAX_FOLDERS, "folders")
        if path.name == "new" and "benchmark.json" in files:
            found.append(path)
        children[:] = sorted(children) if len(path.parts) - len(root.parts) < _MAX_DEPTH else []
    return found


def _load(path: Path, shape: type[_Document]) -> _Document:
    check_json(text := load_text(path))
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FormatError(f"{path} is not as Criterion writes it ({error})") from None
