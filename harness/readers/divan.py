"""The trees that Divan prints: a summary of each benchmark's time, throughput and allocations."""

import re

from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.model import ALLOCATIONS, BYTES_ALLOCATED, MEMORY_UNITS, PEAK_MEMORY, TIME, Summary
from harness.runs.units import magnitude, seconds_per

_HEADER = re.compile(r"(?<=\S)\s+fastest\s*│\s*slowest\s*│\s*median\s*│\s*mean\s*│\s*samples\s*│\s*iters")
_BRANCH = re.compile(r"([\s│]*+)[├╰]─ (.*)")
_FIGURE = re.compile(r"(?<!\S)(\d+(?:\.\d+)?)(?: (\S+))?\Z")
_PREFIXED = re.compile(r"([KMGTP]i?)?(B|B/s|char/s|item/s|Hz)")
_LONG_TIMES = {"m": 60.0, "h": 3600.0, "d": 86400.0}
_COLUMNS = 6
_MAX_DEPTH = 32
# Under each of these headings come a count, then a size.
_TALLIES = {("alloc:", ""): ALLOCATIONS, ("alloc:", "B"): BYTES_ALLOCATED, ("max alloc:", "B"): PEAK_MEMORY}


def recognises(text: str) -> bool:
    return "│ slowest" in text


def read(text: str, recorder: ResultRecorder) -> list[str]:
    """Returns the benchmarks that were started and gave no result."""
    path: list[tuple[int, str]] = []  # the column and name of each level
    name = heading = ""
    waiting = False  # a name is printed before its benchmark runs, and that may print too
    unfinished: list[str] = []
    timed: list[str] = []
    for line in text.split("\n") if recognises(text) else ():
        cells = [cell.strip() for cell in line.rsplit("│", _COLUMNS - 1)]
        is_row = len(cells) == _COLUMNS
        if is_row and (header := _HEADER.search(line)):
            path, name = [(-1, line[: header.start()].strip())], ""
            continue
        if path and (branch := _BRANCH.match(line)):
            unfinished += [name] * waiting
            label = branch[2].partition("│")[0].strip()
            # An argument may hold spaces, so the gap ends a name only where the row is not whole.
            label = _FIGURE.sub("", label).strip() if is_row and cells[-2] else label.partition("  ")[0]
            path = [level for level in path[:_MAX_DEPTH] if level[0] < branch.end(1)]
            path.append((branch.end(1), label))
            name, heading, waiting = "/".join(part for _, part in path), "", cells[-2:] != ["", ""]
        if not name or not is_row:
            continue
        if waiting and cells[-2].isdecimal():
            _add(recorder, name, TIME, "second", cells, single=cells[-2] == "1")
            timed.append(name)
            waiting = False
        elif cells[0].endswith(":"):
            heading = cells[0].lstrip("│ ")
        elif cells[2] and timed[-1:] == [name]:
            unit = _amount(cells[2], is_time=False)[1]
            if metric := _TALLIES.get((heading, unit)):
                _add(recorder, name, metric, MEMORY_UNITS[metric], cells)
            elif unit and not heading:
                _add(recorder, name, unit, unit, cells)
    _add_zero_tallies(timed, recorder)
    return unfinished + [name] * waiting


def _add(
    recorder: ResultRecorder, name: str, metric: str, unit: str, cells: list[str], single: bool = False
) -> None:
    fastest, median = (_amount(cells[at], is_time=metric == TIME)[0] for at in (0, 2))
    # The slowest sample is one interruption, so the spread is taken from the fast side.
    spread = abs(median - fastest)
    summary = Summary(median) if single else Summary(median, max(median - spread, 0.0), median + spread)
    recorder.add_summary(name, metric, unit, summary)


def _amount(cell: str, *, is_time: bool) -> tuple[float, str]:
    if figure := _FIGURE.search(cell[-100:]):
        value, unit = float(figure[1]), figure[2] or ""
        if not is_time:
            prefixed = _PREFIXED.fullmatch(unit)
            return (value * magnitude(prefixed[1] or ""), prefixed[2]) if prefixed else (value, unit)
        if factor := seconds_per(unit) or _LONG_TIMES.get(unit):
            return value * factor, "second"
    raise FormatError(f"{cell[-100:]!r} is not a figure as Divan prints it")


def _add_zero_tallies(names: list[str], recorder: ResultRecorder) -> None:
    """Divan leaves out a tally of zero, so a first allocation would read as a new metric."""
    found = {name: recorder.benchmark(name).metrics for name in names}
    for metric in _TALLIES.values():
        if any(metric in metrics for metrics in found.values()):
            for name in [name for name, metrics in found.items() if metric not in metrics]:
                recorder.add_summary(name, metric, MEMORY_UNITS[metric], Summary(0.0, 0.0, 0.0))
