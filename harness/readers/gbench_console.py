"""The tables that Google Benchmark prints."""

import re

from harness.readers.endings import CRASH
from harness.readers.gbench import Line, counter_name, record_lines
from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.directions import direction
from harness.runs.model import CPU, TIME, Direction
from harness.runs.units import SECONDS, magnitude

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_HEADER = re.compile(r"(Benchmark\s+Time)(\s+)CPU\s+Iterations(.*)")
_TIMES = re.compile(rf"(?<=\S)\s+({_NUMBER}) (ns|us|ms|s)\s+({_NUMBER}) (ns|us|ms|s)\s+\d+(?!\S)")
_TIME_WORD = re.compile(r"\d (?:ns|us|ms|s)\s+[\d,.]+ (?:ns|us|ms|s)\s")
# A label may follow a rate with no space between.
_VALUE = rf"({_NUMBER})([KMGTPE]i|[kKMGTPEmunpf])?(/s|s?(?!\S))"
_COUNTER = re.compile(rf"(?<!\S)([^\s=]+)={_VALUE}")
_COLUMN = re.compile(_VALUE)
_OLD_RATE = re.compile(rf"(?<!\S)({_NUMBER})([kMGT])?(B| items)/s")
_CUT_ROW = re.compile(r"(?!.*_(?:BigO|RMS|cv) )(?:BM_\S*$|\w+/\S*$|\S.*\S  +\d[\d.]*(?: [num]?s?(?!\S)|$))")
_ONE_WORD = re.compile(r"[^\s<(/]++(?:[<(/].*)?")  # arguments may hold anything
_MACHINE = re.compile(r"Running \S+$|Run on \(\d+ X|L\d (?:Data|Instruction|Unified) .*")


class _Layout:
    """Tells a table's row from a sentence that quotes one. A name may have spaces, so they do not decide."""

    def __init__(self, header: re.Match[str] | None, inside: bool = False) -> None:
        self.inside = inside  # no blank line or fence has come since the header or the last row
        self._width = len(header[1]) if header else None  # up to the end of the first time
        self._padded = bool(header and len(header[2]) > 1)

    def name_in(self, row: str, times: re.Match[str]) -> str:
        """Empty for a quotation."""
        name = row[: times.start()]
        padded = row[times.end(2) : times.start(3)] != " "
        shift = times.end(2) - (self._width or 0)
        if _ONE_WORD.fullmatch(name):
            is_row = self.inside or padded or not self._padded
        elif self.inside:
            is_row = padded or not self._padded
        else:
            is_row = padded and (self._width is None or shift == 0)
        if not is_row:
            return ""
        self.inside = True
        # A benchmark that prints without a newline pushes its row to the right.
        return name[shift:] if self._width and shift > 0 and name.startswith("BM_", shift) else name


def recognises(text: str) -> bool:
    return any(f" {unit} " in text for unit in ("ns", "us", "ms", "s", "ERROR OCCURRED:")) and bool(
        _HEADER.search(text) or _TIMES.search(text)
    )


def read(text: str, recorder: ResultRecorder) -> None:
    lines: list[Line] = []
    preamble: list[str] = []
    columns: list[str] = []
    origin: object = None  # the program and machine behind the current table
    origins: dict[str, dict[object, int]] = {}
    waiting = False  # a program has introduced itself, and given no row yet
    layout = _Layout(_HEADER.search(text))
    rows = text.split("\n")
    for index, row in enumerate(map(str.strip, rows)):
        if not row or row.startswith(("```", "~~~")):
            layout.inside = False
        elif header := _HEADER.match(row):
            layout = _Layout(header, inside=True)
            columns = [word for word in header[3].split() if word != "UserCounters..."]
            # Tables that do not say where they ran may come from different builds, so they stay apart.
            origin, preamble, waiting = tuple(preamble) or index, [], True
        elif machine := _MACHINE.match(row):
            preamble.append(machine[0])
            waiting |= row.startswith("Run on")
        elif " ERROR OCCURRED: " in row:
            recorder.fail(row.partition(" ERROR OCCURRED: ")[0].strip(), row)
            waiting = False
        elif times := _TIMES.search(row):
            if not (name := layout.name_in(row, times)):
                continue
            seen = origins.setdefault(name, {})
            if position := seen.setdefault(origin, len(seen)):
                name = re.sub(r"(_mean|_median|_stddev)?$", rf"#{position + 1}\1", name, count=1)
            figures = {TIME: float(times[1]) * SECONDS[times[2]], CPU: float(times[3]) * SECONDS[times[4]]}
            counters, directions = _counters(row[times.end() :], columns)
            lines.append(Line(name, figures | counters, None, directions))
            waiting = False
        elif origin is None and not lines:
            continue
        elif CRASH.search(row):
            recorder.fail("", row)
        elif index == len(rows) - 1 and _CUT_ROW.match(row):
            recorder.fail("", f"The log stops in the middle of a line: {row}")
        elif "[" not in row and "│" not in row and (word := _TIME_WORD.search(row)):
            if not layout.inside and len(row[: word.start()].split(None, 2)) > 2:
                continue
            raise FormatError(f"line {index + 1} is not a name, two times and a count: {row[:200]!r}")
    if waiting:
        recorder.doubt("The log ends before the first result of its last program.", {})
    record_lines(lines, recorder)


def _counters(text: str, columns: list[str]) -> tuple[dict[str, float], dict[str, Direction]]:
    """Their values, and the direction of those that are marked as a rate or as its inverse."""
    found = _COUNTER.findall(text)
    if not found:
        cells = zip(columns, map(_COLUMN.match, text.split(None, len(columns))), strict=False)
        found = [(key, cell[1], cell[2] or "", cell[3]) for key, cell in cells if cell]
    counters = {counter_name(key): float(value) * magnitude(prefix) for key, value, prefix, _ in found}
    directions = {
        counter_name(key): better
        for key, *_, per in found
        if per and (better := direction(f"{key}/s" if per == "/s" else "seconds"))
    }
    # Old versions print these two without a name, and with binary prefixes.
    for value, prefix, kind in _OLD_RATE.findall(text):
        key = "bytes_per_second" if kind == "B" else "items_per_second"
        counters[key] = float(value) * magnitude(prefix and f"{prefix}i")
    return counters, directions
