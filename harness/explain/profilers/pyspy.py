"""Python, and the native code that it calls: py-spy."""

import json
import shutil
import sys
import sysconfig
from pathlib import Path

from harness.explain.profilers.profiler import Profiler, StackSample, Unprofiled
from harness.own.launch import Launch

NATIVE_FRAMES = sys.platform == "linux"  # py-spy cannot unwind native code on macOS
READY = b"Sampling process"
_RATE = 300
_FILE = "speedscope.json"


def prefix(folder: Path, *options: str) -> list[str]:
    """Started by py-spy, a program is its child, which systems that restrict tracing still allow."""
    program = shutil.which("py-spy", path=sysconfig.get_path("scripts")) or shutil.which("py-spy")
    if program is None:
        raise Unprofiled("py-spy was not found. Install the harness again, or put py-spy on PATH.")
    words = [program, "record", "--format=speedscope", f"--output={folder / _FILE}", f"--rate={_RATE}"]
    return [*words, "--idle", "--nolineno", "--full-filenames", *["--native"] * NATIVE_FRAMES, *options, "--"]


def read(folder: Path) -> list[StackSample]:
    try:
        document = json.loads((folder / _FILE).read_bytes())
    except (OSError, ValueError):
        return []
    frames = [(frame["name"], frame.get("file") or "") for frame in document["shared"]["frames"]]
    stacks = (
        (frames[index] for index in sample) for one in document["profiles"] for sample in one["samples"]
    )
    # A frame without a file stands for a process.
    return [StackSample(tuple(frame for frame in stack if frame[1])) for stack in stacks]


def _attach(launch: Launch, folder: Path) -> Launch:
    return launch.under(prefix(folder, "--subprocesses"))


PY_SPY = Profiler(_attach, read, sees_waiting=True)
