"""Go's benchmark format, and the failures that `go test` prints around it."""

import re
from collections import deque
from functools import lru_cache

from harness.readers.limits import MAX_WORDS, TooLarge
from harness.readers.model import Metric
from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.directions import direction
from harness.runs.model import TIME, Direction
from harness.runs.units import GO_UNITS

_PREFIX = "Benchmark"
_MARK = re.compile(r"Benchmark\S{0,1000}[ \t]+\d|/op\b|pkg: |--- FAIL: |FAIL\s+\S+\s+[\[\d]|goroutine \d+ ")
_CONFIG = re.compile(r"([a-z][^\sA-Z:]*|\s+(?:goos|goarch|pkg|cpu)):(?:[ \t]+(.*))?$")
_CRASH = re.compile(r"(?:Benchmark\S*\s+)?(?:panic: |fatal error: |SIG[A-Z]+: |signal: |\*\*\* Test killed)")
_NAMED_FAILURE = re.compile(r"--- FAIL: Benchmark(\S*)")
_RESULT_START = re.compile(r"Benchmark[^a-z\s]\S*(?: \d+(?: [\d.]+)?)?")
# The first iteration runs before the name is printed. Logs, comments and diffs only quote a result.
_AFTER_A_PRINT = re.compile(r"[^\s#/+-].{0,1000}?(Benchmark[^a-z\s]\S{0,1000} *\t *\d+\t.*)")
_STANDARD_UNITS = ("ns/op", "B/op", "allocs/op", "MB/s")
_LOG_LINES = 30
_MAX_KEYS = 50

_METRICS = {go_unit: (metric, unit, factor) for metric, (go_unit, unit, factor) in GO_UNITS.items()}
_METRICS["sec/op"] = (TIME, "second", 1.0)


def recognises(text: str) -> bool:
    return any(mark in text for mark in (_PREFIX, "FAIL", "goroutine ")) and bool(_MARK.search(text))


def read(text: str, recorder: ResultRecorder) -> None:
    _GoLog(text.split("\n"), recorder).read()


class _GoLog:
    def __init__(self, lines: list[str], recorder: ResultRecorder) -> None:
        self.lines = lines
        self.recorder = recorder
        self.started = ""  # a benchmark whose name was printed, and its result not yet
        self.recent: deque[str] = deque(maxlen=_LOG_LINES)
        self.explained = False  # the coming `FAIL` line repeats a failure already recorded
        self.crashed = False
        self.loose_failure = ""  # a failure that no `FAIL PACKAGE` line has placed yet
        self.closed = False  # a closing line follows the last result or header
        self.abandoned = False  # a run began before the one above it had closed
        self.unit_facts: dict[str, dict[str, str]] = {}

    def read(self) -> None:
        last = _fields(self.lines[-1])
        cut = _is_cut(last)
        for index, line in enumerate(self.lines[:-1] if cut else self.lines):
            fields = _fields(line)
            if fields and not (fields[0].startswith(_PREFIX) and self._read_result(fields)):
                self._read_other(index, line, fields)
        if cut:
            self.recorder.fail("", f"The log stops in the middle of a line: {self.lines[-1]}", {})
        elif self.loose_failure and (self.crashed or not self.recorder.results.failures):
            self.recorder.fail("", self.loose_failure, {})
        self._doubt_started()
        self.recorder.results.finished = self.closed and not self.abandoned
        self._apply_unit_facts()

    def _read_result(self, fields: list[str]) -> bool:
        if len(fields) < 4 or len(fields) % 2 or not fields[1].isdigit() or fields[3][0] in "+-0123456789":
            return False
        if fields[1] == "0" and fields[2] == "NaN":
            self.started = fields[0]
            return True  # what Go prints while a panic unwinds
        try:
            values = list(map(float, fields[2::2]))
        except ValueError:
            return False
        metrics = self.recorder.benchmark(fields[0][len(_PREFIX) :] or _PREFIX).metrics
        for value, (metric, unit, factor, better) in zip(values, _columns(*fields[3::2]), strict=False):
            if metric not in metrics:
                metrics[metric] = Metric.empty(unit, better)
            metrics[metric].samples.append(value * factor)
        self.started, self.closed = "", False
        return True

    def _read_other(self, index: int, line: str, fields: list[str]) -> None:
        word = fields[0]
        if failure := _NAMED_FAILURE.search(line):
            self._fail_benchmark(failure[1], index)
        elif _CRASH.match(line):
            self._crash(index)
        elif word.startswith(_PREFIX):
            if len(fields) > MAX_WORDS and fields[1].isdigit():
                raise TooLarge(MAX_WORDS, "words in one result")
            if len(fields) > 2 and fields[1][0].isdigit() and fields[-1] in _METRICS:
                raise FormatError(
                    f"line {index + 1} is not a name, a count, then values with units: {line[:200]!r}"
                )
            self.started = word
            self.recent.clear()
        elif not self.closed and (late := _AFTER_A_PRINT.match(line)) and self._read_result(_fields(late[1])):
            return
        elif self.started and "/op" in line and self._read_result([self.started, *fields]):
            return  # the benchmark printed something between its name and its result
        elif word in ("PASS", "ok", "FAIL") and (
            len(fields) == 1 or (word != "PASS" and _closes_package(fields))
        ):
            self._close(fields)
            return
        elif word == "Unit" and len(fields) > 2:
            facts = self.unit_facts.setdefault(_METRICS.get(fields[1], fields[1:])[0], {})
            facts.update(field.partition("=")[::2] for field in fields[2:])
        elif not self.crashed and (config := _CONFIG.match(line)):
            self._configure(config[1].strip(), (config[2] or "").strip())
        self.recent.append(line)

    def _configure(self, key: str, value: str) -> None:
        context = self.recorder.context
        if key in ("goos", "pkg"):
            self.abandoned |= key == "goos" and key in context and not self.closed
            self.closed = False
        # Any log line can look like a key, and thousands of them would each copy all the others.
        if context.get(key, "") != value and (len(context) < _MAX_KEYS or key in context or key == "pkg"):
            self.recorder.enter({name: text for name, text in (context | {key: value}).items() if text})

    def _fail_benchmark(self, name: str, index: int) -> None:
        # The log comes before this line under -v, and after it otherwise.
        log = [*self.recent, self.lines[index]] if self.started else [self.lines[index]]
        for line in self.lines[index + 1 : index + _LOG_LINES]:
            if not line.startswith((" ", "\t")):
                break
            log.append(line)
        self.recorder.fail(name or _PREFIX, "\n".join(log))
        self.started, self.explained = "", True

    def _crash(self, index: int) -> None:
        if not self.crashed:
            self.loose_failure = "\n".join(self.lines[index : index + _LOG_LINES])
        self.crashed = True

    def _close(self, fields: list[str]) -> None:
        self.closed = True
        # `go test` says "ok" after any exit with status 0, and only the program says PASS.
        if fields[0] == "ok":
            self._doubt_started()
        failed = fields[0] == "FAIL"
        if failed and not self.explained and not self.crashed and (len(fields) > 1 or not self.loose_failure):
            self.loose_failure = "\n".join([*self.recent, " ".join(fields)])
        if len(fields) > 1:
            if failed and self.loose_failure:
                self.recorder.fail("", self.loose_failure, {"pkg": fields[1]})
            self.recent.clear()
        # A crash message before a pass was only something that a benchmark printed.
        if len(fields) > 1 or not failed:
            self.loose_failure, self.explained = "", False
        self.started, self.crashed = "", False

    def _doubt_started(self) -> None:
        if _RESULT_START.fullmatch(self.started):
            self.recorder.doubt(f"The program's output ends before the result of {self.started}.", {})

    def _apply_unit_facts(self) -> None:
        if not self.unit_facts:
            return
        for benchmark in self.recorder.results.benchmarks:
            for name, metric in benchmark.metrics.items():
                facts = self.unit_facts.get(name, {})
                metric.exact = facts.get("assume") == "exact"
                if "better" in facts:
                    metric.better = "higher" if facts["better"] == "higher" else "lower"
                    metric.assumed = False


@lru_cache(maxsize=1024)
def _columns(*go_units: str) -> list[tuple[str, str, float, Direction | None]]:
    known = [_METRICS.get(go_unit) or (go_unit, go_unit, 1.0) for go_unit in go_units]
    return [(metric, unit, factor, direction(metric)) for metric, unit, factor in known]


def _fields(line: str) -> list[str]:
    return line.split(None, MAX_WORDS)


def _closes_package(fields: list[str]) -> bool:
    return len(fields) > 2 and fields[2][0] in "[(0123456789"


def _is_cut(fields: list[str]) -> bool:
    """Whether a last line with no newline is the start of a result."""
    if len(fields) > MAX_WORDS or not _RESULT_START.fullmatch(" ".join(fields[:3])):
        return False
    if len(fields) < 4 or len(fields) % 2:
        return True
    return any(unit != fields[-1] and unit.startswith(fields[-1]) for unit in _STANDARD_UNITS)
