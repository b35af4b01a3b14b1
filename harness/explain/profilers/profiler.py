"""What all profilers have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness.errors import HarnessError
from harness.own.launch import Launch

RawStack = tuple[tuple[str, str], ...]  # function and file, outermost first


class StackSample(NamedTuple):
    stack: RawStack
    time: float | None = None  # since the epoch


class Unprofiled(HarnessError):
    """The message says why there is no profile, and what to do."""


class Profiler(NamedTuple):
    attach: Callable[[Launch, Path], Launch]  # makes a program record into an empty folder
    read: Callable[[Path], list[StackSample]]
    sees_waiting: bool = False
