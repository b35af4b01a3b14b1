"""From a profiler's stacks to stacks of the engine's own functions.

What a function spends in the interpreter or a standard library counts as its own, since that is where
its author can act.
"""

import re
from collections import Counter
from functools import cache
from itertools import groupby
from pathlib import PurePath

from harness.bundle import PACKAGE
from harness.explain.model import Function, Stack
from harness.explain.sampling import RawStack
from harness.explain.symbols import readable_name

UNNAMED = "(code without symbols)"
_CALL = Function("(the call itself)", "")
_WORKER = f"{PACKAGE / 'worker'}/"
_STANDARD_NAME = re.compile(
    r"[<&*]*(mut |const |dyn )?((std|core|alloc|hashbrown|__gnu_cxx)::|[\[(])"
    r"|<[&*]?(mut )?(str|char|[uif]\d+|[ui]size|[A-Z])\b"
    r"|[\w:]+ std::|_?Py[A-Z_]|__(rust|rdl|libc|GI_)|operator (new|delete)|<unknown"
)
_STANDARD_FILE = re.compile(
    r"(^|/)(Objects|Python|Modules|Include|Parser|sysdeps|malloc|nptl|csu|rustc)/|^/usr/|\.so(\.|$)"
)
_IMPORT_ROOT = re.compile(r"^(.*/site-packages|/tree)/")
_SOURCE_SUFFIXES = (".rs", ".c", ".cc", ".cpp", ".h", ".hpp", ".pyx", ".go")


def timed_stacks(samples: list[RawStack], folder: str, concurrent: bool) -> list[Stack]:
    """Only the samples within the timed call. A `concurrent` one is not made by the main thread."""

    def within_call(stack: RawStack) -> bool:
        ours = [file.removeprefix(_WORKER) for _, file in stack if file.startswith(_WORKER)]
        timed = "session.py" not in ours if concurrent else "clock.py" in ours
        return timed and ours[-1:] == ["operations.py"]

    return [_own(stack, folder) for stack in samples if within_call(stack)]


def allocating_stacks(amounts: Counter[RawStack], folder: str) -> Counter[Stack]:
    own = Counter[Stack]()
    for stack, amount in amounts.items():
        if not _is_tracing(stack):
            own[_own(stack, folder)] += amount
    return own


def _is_tracing(stack: RawStack) -> bool:
    """Following Python's stack makes the interpreter allocate objects that it otherwise would not."""
    names = {name for name, _ in stack[-5:]}
    return "_PyFrame_MakeAndSetFrameObject" in names or {"trace_call_function", "PyCMethod_New"} <= names


def _own(stack: RawStack, folder: str) -> Stack:
    start = max((index + 1 for index, (_, file) in enumerate(stack) if file.startswith(_WORKER)), default=0)
    functions = filter(None, (_function(name, file, folder) for name, file in stack[start:]))
    # Recursion is drawn as one frame.
    return tuple(function for function, _ in groupby(functions)) or (_CALL,)


@cache
def _function(symbol: str, file: str, folder: str) -> Function | None:
    """None unless the frame is the engine's. `folder` is the side's own, so the result must not hold it."""
    inside = file.startswith(folder)
    if file.endswith(".py") or file.startswith(("<frozen", "<string")):
        return Function(symbol, _IMPORT_ROOT.sub("", file.removeprefix(folder))) if inside else None
    if not inside and _STANDARD_FILE.search(file):
        return None
    if symbol.startswith("0x"):
        return Function(UNNAMED, "") if inside else None
    name = readable_name(symbol)
    if _STANDARD_NAME.match(name):
        return None
    # With debug information, a name may come without its path. Then the file tells it from its namesakes.
    return Function(name, PurePath(file).name if file.endswith(_SOURCE_SUFFIXES) and "::" not in name else "")
