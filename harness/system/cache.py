"""The cache: folders that are built once, checked before each use, and rebuilt when damaged."""

import fcntl
import hashlib
import os
import shutil
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs

from harness.errors import HarnessError

REBUILDABLE = ("data", "environments", "builds")
AREAS = (*REBUILDABLE, "runs")
DEFAULT_LIMIT_GB = 10
# A younger entry may belong to a comparison that is still running.
_IN_USE_SECONDS = 3600
_SEAL = ".seal"
_Seal = dict[str, tuple[int, int, int]]  # path -> size, modification time, checksum
_grown = threading.Event()


def root() -> Path:
    return Path(os.environ.get("HARNESS_CACHE") or platformdirs.user_cache_path("harness")).resolve()


def key_of(*parts: object) -> str:
    """A name for these values. All keys are equally long, so both sides' paths are too."""
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted", enc_hook=str)).hexdigest()[:16]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def locked(area: str, key: str) -> Iterator[Path]:
    """The path of an entry, which no other thread or process may enter meanwhile."""
    folder = root() / area
    folder.mkdir(parents=True, exist_ok=True)
    with _lock_file(folder / key).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder / key


def entry(area: str, key: str, fill: Callable[[Path], object]) -> Path:
    """A folder that `fill` has filled. It is built in place, because virtual environments cannot move."""
    with locked(area, key) as folder:
        if not _intact(folder):
            _grown.set()
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                fill(folder)
                _seal(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
        return folder


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).lstat().st_size
    return total


def limit() -> int:
    text = os.environ.get("HARNESS_CACHE_GB", str(DEFAULT_LIMIT_GB))
    try:
        return int(float(text) * 1e9)
    except ValueError:
        raise HarnessError(f"HARNESS_CACHE_GB is '{text}'. Set it to a number of gigabytes.") from None


def trim() -> None:
    """Remove the least recently used entries until the cache fits. Stored runs are never removed."""
    if not _grown.is_set():
        return  # measuring the cache takes a while
    entries = [path for area in REBUILDABLE for path in (root() / area).glob("*/")]
    idle = sorted(entries, key=_last_used)
    if not idle or time.time() - _last_used(idle[0]) < _IN_USE_SECONDS:
        return
    sizes = {path: size_of(path) for path in entries}
    excess = sum(sizes.values()) - limit()
    for path in idle:
        if excess > 0 and time.time() - _last_used(path) >= _IN_USE_SECONDS:
            remove(path)
            excess -= sizes[path]


def remove(path: Path) -> None:
    with locked(path.parent.name, path.name):
        shutil.rmtree(path, ignore_errors=True)


def _lock_file(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


def _last_used(folder: Path) -> float:
    # Taking the lock truncates its file, which stamps it.
    lock = _lock_file(folder)
    return lock.stat().st_mtime if lock.exists() else 0.0


def _seal(folder: Path) -> None:
    seal: _Seal = {}
    for parent, folders, names in os.walk(folder):
        # Running a side rewrites its bytecode, and all of Cargo's output but the finished programs.
        cargo = "target" in Path(parent).relative_to(folder).parts
        folders[:] = () if cargo and Path(parent).name != "target" else set(folders) - {"__pycache__"}
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink() and (not cargo or os.access(path, os.X_OK)):
                status = path.stat()
                seal[str(path.relative_to(folder))] = (
                    status.st_size,
                    status.st_mtime_ns,
                    zlib.crc32(path.read_bytes()),
                )
    (folder / _SEAL).write_bytes(msgspec.json.encode((str(folder), seal)))


def _intact(folder: Path) -> bool:
    try:
        place, seal = msgspec.json.decode((folder / _SEAL).read_bytes(), type=tuple[str, _Seal])
        for name, (size, modified, checksum) in seal.items():
            status = os.stat(f"{folder}/{name}")  # noqa: PTH116 (thousands of files, on every start)
            untouched = (status.st_size, status.st_mtime_ns) == (size, modified)
            if not untouched and zlib.crc32((folder / name).read_bytes()) != checksum:
                return False
    except (OSError, msgspec.DecodeError):
        return False
    return place == str(folder)
