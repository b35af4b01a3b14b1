"""What a shell, make, CTest or a CI service prints when a program does not reach its end."""

import re

CRASH = re.compile(
    r"Segmentation fault|core dumped|terminate called|Abort trap|Bus error|Illegal instruction"
    r"|Floating point exception|ERROR: \w+Sanitizer|Assertion .{1,500} failed"
    r"|(?:^|: line \d+: +\d+ )(?:Aborted|Killed|Terminated)\b",
)
_STOP = re.compile(
    r"Process completed with exit code [1-9]|The operation was canceled|exceeded the maximum execution time"
    r"|received a shutdown signal|ERROR: Job failed|make(?:\[\d+\])?: \*\*\* |^\^C"
    r"|Test +#\d+: .{0,500}\*\*\*(?:Failed|Exception|Timeout)",
)
_LAST_CHARACTERS = 100_000


def stop_message(text: str) -> str:
    """The line near the end of a log that says a program was stopped, if there is one."""
    for line in map(str.strip, text[-_LAST_CHARACTERS:].split("\n")):
        if CRASH.search(line) or _STOP.search(line):
            return line
    return ""
