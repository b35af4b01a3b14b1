"""The output of `cargo bench`: one section a target, each printed by libtest or by Criterion."""

import re

from harness.readers import criterion, libtest
from harness.readers.recorder import Recorder

_MARKS = (" ... bench:", "time:  ", "time: [", "Benchmarking ", "test result: ", " panicked at ", "error: ")
_TARGET = re.compile(r"^[ \t]*Running (?:\S+ ){0,2}\(?\S*deps[/\\](\w+)-\w+(?:\.exe)?\)?[ \t]*$", re.M)
_CRASH = re.compile(
    r"^[ \t]*(?:thread '.{0,200}'(?: \(\d+\))? (?:panicked at|has overflowed)"
    r"|error(?:\[E\d+\]:|: (?:bench failed|could not compile|process didn't exit|\d+ targets? failed)))",
    re.M,
)


def recognises(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def read(text: str, recorder: Recorder) -> None:
    pieces = _TARGET.split(text)
    for target, section in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        recorder.enter({"target": target} if target else {})
        failures_before = len(recorder.results.failures)
        crash = _CRASH.search(section)
        log = section[crash.start() :] if crash else ""
        closed = libtest.read(section, recorder)
        unfinished = criterion.read_console(section, recorder)
        if unfinished:
            recorder.fail(unfinished, log or "The log ends before this benchmark's result.")
        explained = closed and len(recorder.results.failures) > failures_before and not unfinished
        if log and not explained:
            recorder.fail("", log, {})
        elif unfinished or closed is False:
            recorder.fail("", "The log ends before the last benchmark.", {})
