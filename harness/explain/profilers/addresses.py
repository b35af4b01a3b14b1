"""From sampled addresses to functions, inlined ones included.

For each process, NAME.maps holds copies of its memory map. NAME.stacks holds 64-bit numbers: for each sample,
the time in nanoseconds, the depth, and that many addresses, innermost first.
"""

import os
import re
import shutil
import struct
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from harness.explain.profilers.profiler import RawStack, StackSample, Unprofiled
from harness.system import children

_CODE = re.compile(r"^([0-9a-f]+)-([0-9a-f]+) ..x. ([0-9a-f]+) \S+ \d+ +(/.*)$", re.M)
_SYSTEM = ("/usr/lib", "/lib")
_LOADED = 1
Place = tuple[str, int]  # a file, and an offset in it


def read(folder: Path) -> list[StackSample]:
    samples = [sample for path in sorted(folder.glob("*.stacks")) for sample in _placed(path)]
    offsets = defaultdict[str, set[int]](set)
    for _, places in samples:
        for file, offset in places:
            offsets[file].add(offset)
    frames = {file: _frames(file, wanted) for file, wanted in offsets.items()}
    return [
        StackSample(tuple(frame for file, offset in reversed(places) for frame in frames[file][offset]), time)
        for time, places in samples
    ]


def _placed(path: Path) -> Iterator[tuple[float, list[Place]]]:
    maps = path.with_suffix(".maps")
    lines = set(_CODE.findall(os.fsdecode(maps.read_bytes()))) if maps.exists() else set()
    regions = [(int(start, 16), int(end, 16), int(offset, 16), file) for start, end, offset, file in lines]
    known: dict[int, list[Place]] = {}
    data = path.read_bytes()
    numbers, position = array("Q", data[: len(data) // 8 * 8]), 0
    while position + 2 <= len(numbers):
        time, depth = numbers[position : position + 2]
        stack = numbers[position + 2 : position + 2 + depth]
        position += 2 + depth
        for at in set(stack) - known.keys():
            known[at] = [(file, at - low + skip) for low, high, skip, file in regions if low <= at < high][:1]
        yield time / 1e9, [place for address in stack for place in known[address]]


def _frames(file: str, offsets: Collection[int]) -> dict[int, RawStack]:
    """A frame's file is its source if there is debug information, and otherwise the program or library."""
    frames: dict[int, RawStack] = {offset: ((f"{offset:#x}", file),) for offset in offsets}
    if file.startswith(_SYSTEM):
        return frames
    addresses = _addresses(file, offsets)
    tool = shutil.which("llvm-addr2line") or shutil.which("addr2line")
    if tool is None:
        raise Unprofiled("Naming native functions needs `addr2line`. Install binutils.")
    asked = "".join(f"{address:#x}\n" for address in addresses.values()).encode()
    # Left to itself, it may ask a server for debug information.
    done = children.exchange([tool, "-afi", "-e", file], asked, {**os.environ, "DEBUGINFOD_URLS": ""})
    answers = re.split(r"^0x[0-9a-f]+\n", os.fsdecode(done.stdout), flags=re.M)[1:]
    for offset, answer in zip(addresses, answers, strict=False):
        lines = answer.splitlines()
        named = [(name, _source(at) or file) for name, at in zip(lines[::2], lines[1::2], strict=False)]
        frames[offset] = tuple(frame for frame in reversed(named) if frame[0] != "??") or frames[offset]
    return frames


def _source(location: str) -> str:
    """Without debug information, the symbol table may still give a bare name, which is not a source's."""
    file = location.rpartition(":")[0]
    return os.path.normpath(file) if "/" in file else ""


def _addresses(file: str, offsets: Collection[int]) -> dict[int, int]:
    """Where a 64-bit ELF file says that these offsets lie in memory. Empty if it has gone, or is not one."""
    try:
        with Path(file).open("rb") as program:
            magic, table, size, count = struct.unpack("=5s27xQ14xHH", program.read(58))
            if magic != b"\x7fELF\x02":
                return {}
            program.seek(table)
            segments = [struct.unpack_from("=I4xQQ8xQ", program.read(size)) for _ in range(count)]
    except (OSError, struct.error):
        return {}
    return {
        offset: offset - start + address
        for kind, start, address, length in segments
        for offset in offsets
        if kind == _LOADED and start <= offset < start + length
    }
