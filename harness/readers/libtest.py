"""Rust's built-in bench harness, and tools that imitate it: one value and a spread a benchmark."""

import re

from harness.readers.recorder import FormatError, Recorder
from harness.runs.model import TIME, Summary

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_LINE = re.compile(r"^[ \t]*test (\S.{0,1000}?) \.\.\. (bench:.*|FAILED)", re.M)
_RESULT = re.compile(rf"bench: +({_NUMBER}) (\S+) \(\+/- ({_NUMBER})\)(?: = ({_NUMBER}) MB/s)?")
_OPENING = re.compile(r"^[ \t]*running \d+ tests?[ \t]*$", re.M)


def read(text: str, recorder: Recorder) -> None:
    for line in _LINE.finditer(text):
        name = line[1].rstrip()
        if line[2] == "FAILED":
            recorder.fail(name, _captured_output(text, name) or line[0])
        elif result := _RESULT.match(line[2]):
            _record(name, result, recorder)
        elif line.end() < len(text):
            raise FormatError(f"this is not 'VALUE UNIT (+/- SPREAD)': {line[0][:200]!r}")


def is_cut_short(text: str) -> bool:
    last = _LINE.match(text.rpartition("\n")[2])
    if last and last[2] != "FAILED" and not _RESULT.match(last[2]):
        return True
    return text.count("test result: ") < len(_OPENING.findall(text))


def _record(name: str, result: re.Match[str], recorder: Recorder) -> None:
    center, spread, speed = (float((result[group] or "0").replace(",", "")) for group in (1, 3, 4))
    metric, unit, factor = (TIME, "second", 1e-9) if result[2] == "ns/iter" else (result[2], result[2], 1.0)
    low, high = max(center - spread, 0.0), center + spread
    recorder.add_summary(name, metric, unit, Summary(center * factor, low * factor, high * factor))
    if speed and center:
        # The speed is computed from the time, so it has the same relative spread.
        recorder.add_summary(
            name, "MB/s", "MB/s", Summary(speed, speed * low / center, speed * high / center)
        )


def _captured_output(text: str, name: str) -> str:
    start = text.find(f"---- {name} stdout ----")
    return "" if start < 0 else re.split(r"\n(?:----|failures:)", text[start : start + 4000])[0]
