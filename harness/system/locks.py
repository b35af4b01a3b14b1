"""Who may touch a cached folder. The system drops a process's locks however it ends.

One thread at a time has a folder *locked*, to check, fill or remove it. Any number of processes *hold* it
afterwards, while they use its files.
"""

import fcntl
import os
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

_SUFFIX = ".lock"
_opening = threading.Lock()


def folders_in(parent: Path) -> list[Path]:
    """Those that were ever locked, and so no folder of the user's."""
    return list(filter(Path.is_dir, (lock.with_suffix("") for lock in parent.glob(f"*{_SUFFIX}"))))


def last_used(folder: Path) -> float:
    return _lock_file(folder).stat().st_mtime


@contextmanager
def locked(folder: Path) -> Iterator[Path]:
    """Waits for the lock. If the block succeeds, this process holds the folder from then on."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Truncating the file stamps it, for `last_used`.
    with _lock_file(folder).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder
        _set_hold(folder, fcntl.LOCK_SH)


@contextmanager
def locked_if_idle(folder: Path) -> Iterator[bool]:
    """Never waits. Yields whether the folder is now locked, and held by no other process."""
    with _lock_file(folder).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield release(folder)


def release(folder: Path) -> bool:
    """Stop holding a locked folder, unless another process holds it too. Returns whether it is free."""
    try:
        _set_hold(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    _set_hold(folder, fcntl.LOCK_UN)
    return True


def _lock_file(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}{_SUFFIX}")


def _set_hold(folder: Path, kind: int) -> None:
    # A hold is one byte of a shared file, so that hundreds of them need one descriptor.
    with _opening:
        holds = _holds(folder.parent)
    fcntl.lockf(holds, kind, 1, zlib.crc32(folder.name.encode()))


@cache
def _holds(parent: Path) -> int:
    """Never closed: closing any descriptor of the file would drop all of this process's holds."""
    return os.open(parent / ".holds", os.O_RDWR | os.O_CREAT, 0o666)
