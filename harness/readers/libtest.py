"""Rust's built-in bench harness, and tools that imitate it: one value and a spread a benchmark."""

import re
from itertools import zip_longest

from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.model import TIME, Summary

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_LINE = re.compile(r"^[ \t]*test (\S.{0,1000}?) \.\.\.(?: |$)(.*)", re.M)
_LATE_OUTCOME = re.compile(r"bench: +\d.*|FAILED$", re.M)
_RESULT = re.compile(rf"bench: +({_NUMBER}) (\S+) \(\+/- ({_NUMBER})\)(?: = ({_NUMBER}) MB/s)?")
_CAPTURED = re.compile(r"---- (.{1,1000}) stdout ----")
_OUTCOMES = ("bench:", "FAILED", "ok", "ignored")
_OPENING = re.compile(r"^[ \t]*running \d+ tests?[ \t]*$", re.M)


def read(text: str, recorder: ResultRecorder) -> None:
    lines = list(_LINE.finditer(text))
    logs = _captured_output(text)
    for line, following in zip_longest(lines, lines[1:]):
        name, outcome = line[1].rstrip(), line[2]
        if not outcome.startswith(_OUTCOMES):
            # What a benchmark prints comes between its name and its outcome.
            end = following.start() if following else len(text)
            late = _LATE_OUTCOME.search(text[line.start(2) : end].partition("test result: ")[0])
            outcome = late[0] if late else ""
        if outcome.startswith("FAILED"):
            recorder.fail(name, logs.get(name, line[0]))
        elif result := _RESULT.match(outcome):
            _record(name, result, recorder)
        elif outcome.startswith("bench:") and line.end() < len(text):
            raise FormatError(f"this is not 'VALUE UNIT (+/- SPREAD)': {line[0][:200]!r}")
        elif not outcome:
            recorder.doubt(f"The log has no result after the name '{name}'.", {})


def is_cut_short(text: str) -> bool:
    last = _LINE.match(text.rpartition("\n")[2])
    if last and last[2].startswith("bench:") and not _RESULT.match(last[2]):
        return True
    return text.count("test result: ") < len(_OPENING.findall(text))


def _record(name: str, result: re.Match[str], recorder: ResultRecorder) -> None:
    center, spread, speed = (float((result[group] or "0").replace(",", "")) for group in (1, 3, 4))
    metric, unit, factor = (TIME, "second", 1e-9) if result[2] == "ns/iter" else (result[2], result[2], 1.0)
    low, high = max(center - spread, 0.0), center + spread
    recorder.add_summary(name, metric, unit, Summary(center * factor, low * factor, high * factor))
    if speed and center:
        # The speed is computed from the time, so it has the same relative spread.
        recorder.add_summary(
            name, "MB/s", "MB/s", Summary(speed, speed * low / center, speed * high / center)
        )


def _captured_output(text: str) -> dict[str, str]:
    pieces = _CAPTURED.split(text)
    return {
        name: log.partition("\nfailures:")[0] for name, log in zip(pieces[1::2], pieces[2::2], strict=True)
    }
