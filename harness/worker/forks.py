"""Copies of a process that has loaded its model, so that several cases pay for one load."""

from __future__ import annotations

import os
from pathlib import Path


def can_fork() -> bool:
    """A copy would lack this process's other threads, and share its children with the next copy."""
    threads = Path("/proc/self/task")
    if not threads.exists() or len(list(threads.iterdir())) > 1:
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return True
    return False


def fork() -> int | None:
    """None in the copy. In the original, once the copy has ended, its status."""
    copy = os.fork()
    return os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1]) if copy else None
