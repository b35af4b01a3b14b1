"""The files that keep results: written whole, versioned, and checked when they are read."""

import codecs
import hashlib
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from harness.errors import HarnessError

MAX_FILE_BYTES = 200_000_000


class _Version(msgspec.Struct):
    format: int


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Nothing is replaced until everything is written, in case the disk fills."""
    staged = {path: path.with_name(f".{uuid.uuid4().hex}.partial") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path].write_bytes(content)
        for path, partial in staged.items():
            partial.replace(path)
    finally:
        for partial in staged.values():
            partial.unlink(missing_ok=True)


def canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def damage_refused(what: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.MsgspecError, ValueError, KeyError, OSError, RecursionError) as error:
        raise HarnessError(f"{what} is damaged: {error}. {remedy}") from None


def read_file(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # reading a pipe would never end
        raise ValueError(f"{path.name} is not a file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    return path.read_bytes().removeprefix(codecs.BOM_UTF8)


def check_format(content: bytes, known: int, what: str) -> None:
    if (version := msgspec.json.decode(content, type=_Version).format) != known:
        raise HarnessError(f"{what} has format {version}, not {known}. Upgrade the harness.")


def verify(content: bytes, expected: str, name: str, ending: bytes = b"") -> None:
    """`expected` is the checksum, or its start. A file that was only reformatted is intact."""
    if not checksum(content).startswith(expected):
        as_written = canonical(msgspec.json.decode(content)) + ending
        if not checksum(as_written).startswith(expected):
            raise ValueError(f"{name} does not match its checksum")


def check_figures(figures: Iterable[float], name: str) -> None:
    """No measurement is this large or small, and ratios of such figures would overflow."""
    if any(figure and not 1e-30 < abs(figure) < 1e30 for figure in figures):
        raise ValueError(f"{name!r} has a figure that cannot have been measured")
