"""The events of `go test -json`."""

import re

import msgspec

from harness.readers.recorder import FormatError, ResultRecorder

_OUTPUT_EVENT = re.compile(r'"Action": ?"(?:build-)?output"')
_EVENT_START = re.compile(r'\s*\{"(?:Time|Action)":')


class _Event(msgspec.Struct, rename="pascal"):
    action: str
    package: str = ""
    output: str = ""
    test: str = ""


def recognises(text: str) -> bool:
    return bool(_OUTPUT_EVENT.search(text))


def unwrap(text: str, recorder: ResultRecorder) -> str:
    """The text that the events carry. One line may span events, and packages may interleave."""
    decoder = msgspec.json.Decoder(_Event)
    packages: dict[str, list[str]] = {}
    running = set()
    events = 0
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            event = decoder.decode(line)
            events += 1
        except (msgspec.DecodeError, RecursionError):
            if _EVENT_START.match(line) or (number == len(lines) and line.startswith("{")):
                raise FormatError(f"its JSON is cut short or damaged at line {number}") from None
            event = _Event("output", "", line + "\n")  # the compiler and the shell print plain lines
        packages.setdefault(event.package, []).append(event.output)
        if event.action in ("pass", "fail", "skip") and not event.test:
            running.discard(event.package)
        elif event.action == "start" or (event.package and event.output.startswith("Benchmark")):
            running.add(event.package)
    if not events:
        raise FormatError("its `go test -json` events are not one a line, with nothing before them")
    for package in sorted(running):
        recorder.doubt(f"The log ends while the package {package} is running.", {"pkg": package})
    # The package that was still running goes last, where a plain log would have been cut.
    order = sorted(packages, key=lambda name: (bool(name), name in running))
    return "\n".join(filter(None, ("".join(packages[name]) for name in order)))
