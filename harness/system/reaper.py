"""A script that outlives the harness just long enough to end its children and remove its scratch folder.

Each line of its input adds a process group, or takes it off again. The input ends when the harness does.
"""

import os
import shutil
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

import psutil

# Set to the scratch folder in every child, so that one which has left its group is still found.
MARKER = "HARNESS_SCRATCH"


def kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def reap(groups: Iterable[int], scratch: str) -> None:
    for group in groups:
        kill_group(group)
    # One may fork while the others are killed.
    killed = {psutil.Process()}
    while strays := {p for p in psutil.process_iter() if _is_marked(p, scratch)} - killed:
        for stray in strays:
            with suppress(psutil.Error):
                stray.kill()
        killed |= strays
    shutil.rmtree(scratch, ignore_errors=True)


def _is_marked(process: psutil.Process, scratch: str) -> bool:
    try:
        return bool(process.environ().get(MARKER) == scratch)
    except (psutil.Error, OSError):
        return False


if __name__ == "__main__":
    running: set[int] = set()
    for line in sys.stdin:
        running ^= {int(line)}
    reap(running, os.environ[MARKER])
