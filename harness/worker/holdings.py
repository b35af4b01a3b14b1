"""What this process holds at this moment. A leak is one of these growing without end."""

from __future__ import annotations

import ctypes
import gc
import mmap
import os
import resource
import threading
from pathlib import Path

_SELF = Path("/proc/self")


class _HeapFigures(ctypes.Structure):
    """glibc's mallinfo. Its fields are 32 bits wide, which is enough for differences."""

    _fields_ = (("before", ctypes.c_uint * 8), ("free", ctypes.c_uint), ("after", ctypes.c_uint))


_heap_figures = getattr(ctypes.CDLL(None), "mallinfo", None)


def holdings() -> dict[str, int]:
    gc.collect()
    if not _SELF.exists():
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # in bytes, on macOS
        return {"resident": peak, "descriptors": _count("/dev/fd"), "threads": threading.active_count()}
    found = {"descriptors": _count(_SELF / "fd"), "threads": _count(_SELF / "task")}
    size, resident = (int(pages) * mmap.PAGESIZE for pages in (_SELF / "statm").read_bytes().split()[:2])
    found["resident"] = resident
    if _heap_figures:
        _heap_figures.restype = _HeapFigures
        found["bytes"] = size - _heap_figures().free
    return found


def _count(folder: str | Path) -> int:
    return len(os.listdir(folder))  # noqa: PTH208 (a Path for each would move the heap)
