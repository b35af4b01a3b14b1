"""Go benchmarks: the runtime's own profiles. `go tool pprof` would first have to be compiled."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.explain.profilers.profiler import Profiler, RawStack, StackSample
from harness.own.launch import Launch
from harness.runs.model import ALLOCATIONS, BYTES_ALLOCATED

MEMORY_COLUMNS = {ALLOCATIONS: 0, BYTES_ALLOCATED: 1}
_BYTES_A_SAMPLE = 4096
_FILE = "go.pprof"
# Field numbers in pprof's profile.proto.
_SAMPLE, _LOCATION, _FUNCTION, _STRING = 2, 4, 5, 6
_ID, _LINE, _NAME, _SOURCE, _VALUES = 1, 4, 2, 4, 2


def _numbers(data: Iterator[int]) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield number
            number = shift = 0


def _message(encoded: bytes) -> dict[int, list[Any]]:
    """A protocol buffer's values by field. A profile has only whole numbers, and runs of bytes."""
    fields = defaultdict[int, list[Any]](list)
    data = iter(encoded)
    numbers = _numbers(data)
    for key in numbers:
        value = next(numbers)
        fields[key >> 3].append(bytes(next(data) for _ in range(value)) if key & 7 else value)
    return fields


def _unpacked(values: list[Any]) -> list[int]:
    return [n for value in values for n in (_numbers(iter(value)) if isinstance(value, bytes) else [value])]


def amounts(folder: Path, column: int) -> Counter[RawStack]:
    path = folder / _FILE
    profile = _message(gzip.decompress(path.read_bytes()) if path.exists() else b"")
    strings = [text.decode(errors="replace") for text in profile[_STRING]]
    functions = {
        function[_ID][0]: (strings[sum(function[_NAME])], strings[sum(function[_SOURCE])])
        for function in map(_message, profile[_FUNCTION])
    }
    locations = {
        location[_ID][0]: [functions[_message(line)[_ID][0]] for line in location[_LINE]]
        for location in map(_message, profile[_LOCATION])
    }
    found = Counter[RawStack]()
    for sample in map(_message, profile[_SAMPLE]):
        frames = [frame for location in _unpacked(sample[_ID]) for frame in locations[location]]
        found[tuple(reversed(frames))] += _unpacked(sample[_VALUES])[column]
    return found


def attach_memory(launch: Launch, folder: Path) -> Launch:
    return launch.extended([f"-test.memprofile={folder / _FILE}", f"-test.memprofilerate={_BYTES_A_SAMPLE}"])


def _attach(launch: Launch, folder: Path) -> Launch:
    return launch.extended([f"-test.cpuprofile={folder / _FILE}"])


def _read(folder: Path) -> list[StackSample]:
    """The profile keeps no order, so each stack's samples are spread evenly, lest they seem to clump."""
    counts = amounts(folder, 0).items()
    spread = sorted(((index + 0.5) / count, stack) for stack, count in counts for index in range(count))
    return [StackSample(stack) for _, stack in spread]


GO = Profiler(_attach, _read)
