"""The output of `cargo bench`: one section a target, each printed by libtest or by Criterion."""

import re

from harness.readers import criterion, libtest
from harness.readers.recorder import Recorder

_MARKS = (" ... bench:", "time:", "Benchmarking ", "test result: ", " panicked at ", "error: ", "error[E")
_TARGET = re.compile(r"^[ \t]*Running (?:\S+ ){0,2}\(?\S*deps[/\\](\w+)-\w+(?:\.exe)?\)?[ \t]*$", re.M)
_CRASH = re.compile(
    r"^[ \t]*(?:thread '.{0,200}'(?: \(\d+\))? (?:panicked at|has overflowed)"
    r"|error(?:\[E\d+\]:|: (?:bench failed|could not compile|process didn't exit|\d+ targets? failed)))",
    re.M,
)
_CUT_SHORT = "The log ends before the last benchmark's result."


def recognises(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def read(text: str, recorder: Recorder) -> None:
    pieces = _TARGET.split(text)
    failures = recorder.results.failures
    crash_log = ""
    for target, section in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        recorder.enter({"target": target} if target else {})
        known_failures = len(failures)
        libtest.read(section, recorder)
        criterion.read_console(section, recorder)
        # libtest names what failed, and runs the rest.
        if len(failures) == known_failures and (crash := _CRASH.search(section)):
            crash_log = crash_log or section[crash.start() :]
    # Progress goes to standard error, which a CI log may put out of order, so only the whole log tells.
    unfinished = criterion.last_started(text)
    if any(benchmark.name == unfinished for benchmark in recorder.results.benchmarks):
        unfinished = ""
    if unfinished:
        recorder.fail(unfinished, crash_log or _CUT_SHORT)
    if crash_log or unfinished or libtest.is_cut_short(text):
        recorder.fail("", crash_log or _CUT_SHORT, {})
