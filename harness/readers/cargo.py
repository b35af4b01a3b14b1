"""The output of `cargo bench`: one section a target, each printed by libtest or by Criterion."""

import re

from harness.readers import criterion, libtest
from harness.readers.model import Results
from harness.readers.recorder import Recorder

_MARKS = (
    "bench:",
    " ... FAILED",
    "time:",
    "Benchmarking ",
    "test result: ",
    " panicked at ",
    "error: ",
    "error[E",
)
_TARGET = re.compile(r"^[ \t]*Running (?:\S+ ){0,2}\(?\S*deps[/\\](\w+)-\w+(?:\.exe)?\)?[ \t]*$", re.M)
_CRASH = re.compile(
    r"^[ \t]*(?:thread '.{0,200}'(?: \(\d+\))? (?:panicked at|has overflowed)|test result: FAILED"
    r"|error(?:\[E\d+\]:|: (?:bench failed|could not compile|process didn't exit|\d+ targets? failed)))",
    re.M,
)
_CUT_SHORT = "The log ends before the last benchmark's result."


def recognises(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def read(text: str, recorder: Recorder) -> None:
    pieces = _TARGET.split(text)
    results = recorder.results
    crash_log = ""
    for target, section in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        recorder.enter({"target": target} if target else {})
        known_failures, known_benchmarks = len(results.failures), len(results.benchmarks)
        libtest.read(section, recorder)
        criterion.read_console(section, recorder)
        # libtest names what failed, and runs the rest.
        if len(results.failures) == known_failures and (crash := _CRASH.search(section)):
            crash_log = crash_log or section[crash.start() :]
    if target and len(results.benchmarks) == known_benchmarks and "test result: " not in section:
        recorder.doubt(f"The log ends before the first result of the target '{target}'.", recorder.context)
    if name := criterion.announced_last(text):
        recorder.doubt(f"The log ends at the start of '{name}'.", {})
    unfinished = _unfinished(text, pieces[::2], results)
    for name in unfinished:
        recorder.fail(name, crash_log or _CUT_SHORT, {})
    if crash_log or unfinished or libtest.is_cut_short(text):
        recorder.fail("", crash_log or _CUT_SHORT, {})


def _unfinished(text: str, sections: list[str], results: Results) -> list[str]:
    """Each target's last benchmark, if Criterion started it more often than it gave its result."""
    if not (starts := criterion.starts(text)):
        return []
    # Progress goes to standard error, which a CI log may put out of order, so only the whole log tells.
    finishes = results.sizes()
    last = dict.fromkeys(map(criterion.last_started, sections))
    return [name for name in last if starts[name] > finishes[name]]
