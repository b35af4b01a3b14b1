"""The limits that a container puts on this process, from its control groups, version 1 or 2."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")


def cpu_quota(root: Path = _ROOT) -> float:
    """In cores; infinite if there is none."""
    quotas = [math.inf]
    for folder in _groups(root, "cpu"):
        words = _words(folder / "cpu.max")
        words = words or _words(folder / "cpu.cfs_quota_us") + _words(folder / "cpu.cfs_period_us")
        if words[1:] and words[0].isdigit():
            quotas.append(int(words[0]) / int(words[1]))
    return min(quotas)


def memory_quota(root: Path = _ROOT) -> float:
    """In bytes; infinite, or absurdly large, if there is none."""
    names = ("memory.max", "memory.high", "memory.limit_in_bytes")
    words = [word for folder in _groups(root, "memory") for name in names for word in _words(folder / name)]
    return min((float(word) for word in words if word.isdigit()), default=math.inf)


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """Its own group and all above it. Inside a container, the top one may be all that is mounted."""
    for line in _words(root / "proc/self/cgroup", "\n"):
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            for part in (group, *group.parents):
                yield root / "sys/fs/cgroup" / (controllers and controller) / part


def _words(path: Path, separator: str | None = None) -> list[str]:
    with suppress(OSError):
        return list(filter(None, path.read_text().split(separator)))
    return []
