"""The output of `cargo bench`: one section a target, each printed by libtest, Criterion or Divan."""

import re

from harness.readers import criterion, divan, libtest
from harness.readers.model import Failure, Results
from harness.readers.recorder import ResultRecorder

_MARKS = (
    "bench:",
    "│ slowest",
    " ... FAILED",
    "time:",
    "Benchmarking ",
    "test result: ",
    " panicked at ",
    "error: ",
    "error[E",
)
# Cargo's newer layout has no `deps`, and `--verbose` prints the program's whole command.
_TARGET = re.compile(
    r"^[ \t]*Running (?=.{0,1000}(?:deps[/\\]\w+-|-[0-9a-f]{16}\b))"
    r".{0,1000}[/\\](\w+)-(?:\w+(?:\.exe)?\)?|[0-9a-f]{16}\S{0,5}(?: .{0,1000})? --bench`)[ \t]*$",
    re.M,
)
# A time, or a labelled count as those of iai, on a line that no harness that is read would print.
_FIGURE = re.compile(
    r"^(?![ \t]*+(?:Benchmarking |Timer precision|Warning|Finished |Gnuplot))"
    r".{0,200}?(?:\d ?[pnuµμm]s\b|\d s\b|:[ \t]+\d[\d,]*(?![\w.:-]))",
    re.M,
)
_CRASH = re.compile(
    r"^[ \t]*(?:thread '.{0,200}'(?: \(\d+\))? (?:panicked at|has overflowed)|test result: FAILED"
    r"|error(?:\[E\d+\]:|: (?:bench failed|could not compile|process didn't exit|\d+ targets? failed)))",
    re.M,
)
_CUT_SHORT = "The log ends before the last benchmark's result."
_UNREAD = (
    "This target printed figures, but not as libtest, Criterion or Divan does, so they cannot be compared. "
    "Leave it out, with cargo bench --bench NAME or with --filter."
)


def recognises(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def read(text: str, recorder: ResultRecorder) -> None:
    pieces = _TARGET.split(text)
    results = recorder.results
    crash_log = ""
    unfinished: list[str] = []
    unread: list[Failure] = []
    for target, section in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        recorder.enter({"target": target} if target else {})
        known_failures, known_benchmarks = len(results.failures), len(results.benchmarks)
        libtest.read(section, recorder)
        criterion.read_console(section, recorder)
        unfinished += divan.read(section, recorder)
        silent = len(results.benchmarks) == known_benchmarks and "test result: " not in section
        # libtest names what failed, and runs the rest.
        if len(results.failures) == known_failures and (crash := _CRASH.search(section)):
            crash_log = crash_log or section[crash.start() :]
        elif target and silent and len(results.failures) == known_failures and _has_figures(section):
            unread.append(Failure(f"(target {target})", _UNREAD, {}, "unreached"))
    if results.benchmarks:
        results.failures += unread
    if target and silent:
        recorder.doubt(f"The log ends before the first result of the target '{target}'.", recorder.context)
    if name := criterion.announced_last(text):
        recorder.doubt(f"The log ends at the start of '{name}'.", {})
    unfinished += _unfinished(text, pieces[::2], results)
    for name in unfinished:
        recorder.fail(name, crash_log or _CUT_SHORT, {})
    if crash_log or unfinished or libtest.is_cut_short(text):
        recorder.fail("", crash_log or _CUT_SHORT, {})


def _has_figures(section: str) -> bool:
    """Only its start counts: after the last target comes the rest of the log."""
    return bool(_FIGURE.search("\n".join(section.split("\n", 10)[:10])))


def _unfinished(text: str, sections: list[str], results: Results) -> list[str]:
    """Each target's last benchmark, if Criterion started it more often than it gave its result."""
    if not (starts := criterion.starts(text)):
        return []
    # Progress goes to standard error, which a CI log may put out of order, so only the whole log tells.
    finishes = results.sizes()
    last = dict.fromkeys(map(criterion.last_started, sections))
    return [name for name in last if starts[name] > finishes[name]]
