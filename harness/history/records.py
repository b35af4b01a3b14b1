"""The stored format of history: one immutable JSON file for each run. docs/history.md describes it."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct
from packaging.version import Version

from harness.comparison.model import Verdict
from harness.errors import HarnessError
from harness.runs.files import (
    canonical,
    check_format,
    checksum,
    damage_refused,
    read_file,
    verify,
    write_whole,
)
from harness.runs.model import Amount, Direction
from harness.settings.config import Project

FORMAT = 1
_FILES = "*.record.json"
_CHECKSUM_IN_NAME = re.compile(r"-([0-9a-f]{12})\.record\.json$")
_Bound = Annotated[float, msgspec.Meta(ge=1e-100, le=1e100)]


class Point(Struct, frozen=True, omit_defaults=True):
    """A commit or a release."""

    id: str  # the full hash, or the version
    package: str = ""  # empty for a commit
    depth: int = 0  # of a commit: how many first parents lie behind it
    date: str = ""
    subject: str = ""

    @property
    def label(self) -> str:
        return self.id if self.package else self.id[:10]


class PairedRatio(Struct, frozen=True, array_like=True, gc=False):
    """A paired ratio and its 95% interval. They are None for a failure, or for growth from zero."""

    verdict: Verdict
    ratio: float | None = None
    low: _Bound | None = None
    high: _Bound | None = None

    def __post_init__(self) -> None:
        if self.low and not (self.ratio and self.high and self.low <= self.ratio <= self.high):
            raise ValueError("a ratio lies outside its interval")


class RecordEntry(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One case and metric."""

    name: str
    workload: str  # a hash of what is run, without the name
    metric: str
    unit: str = ""
    better: Direction = "lower"
    assumed: bool = False  # nothing says that lower is better, so a fall is no improvement
    threshold: Amount | None = None
    value: float | None = None  # on the machine of this run
    parent: PairedRatio | None = None
    anchor: PairedRatio | None = None
    own: bool = False  # the project's own benchmark: all of them share one `workload`
    wide: bool = False  # undecided, and too far from decided to count as no worse
    digests: tuple[str, str, str] | None = None  # of the anchor's, parent's and own output, unless all agree


class Record(Struct, kw_only=True):
    format: int = FORMAT
    point: Point
    parent: Point  # the nearest earlier one that works; the point itself if there is none
    anchor: Point
    plan: str  # a hash of the chosen cases
    complete: bool = True  # False: the budget left cases out
    failure: str = ""  # why it did not build
    created: str = ""
    options: list[str] = []  # the command-line words, besides sides and filters, that repeat a case
    machine: dict[str, str] = {}
    entries: list[RecordEntry] = []

    def __post_init__(self) -> None:
        for point in (self.parent, self.anchor, self.point):
            if point.package != self.point.package:
                raise ValueError("its points belong to different histories")
            if point.package:
                Version(point.id)


def results_folder(given: Path | None, project: Project) -> Path:
    return given or project.folder / "results"


def record_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(_FILES))


def save_record(record: Record, folder: Path) -> Path:
    """The name comes from the content, so two jobs never write different things to one path."""
    content = canonical(record) + b"\n"
    label = re.sub(r"[^\w.-]", "_", "-".join(filter(None, (record.point.package, record.point.label))))
    path = folder / _FILES.replace("*", f"{label}-{checksum(content)[:12]}")
    write_whole({path: content})
    return path


def load_records(folder: Path) -> list[Record]:
    """In the order in which they were made, without those that cannot be read."""
    return read_records(folder)[0]


def read_records(folder: Path) -> tuple[list[Record], list[str]]:
    """Also says what is wrong with each of the others. One bad record costs only itself."""
    records, problems = [], []
    for path in record_files(folder):
        try:
            records.append(open_record(path)[0])
        except HarnessError as error:
            problems.append(str(error))
    return sorted(records, key=lambda record: record.created), problems


def open_record(path: Path, called: str = "") -> tuple[Record, bytes]:
    """The record, and the very bytes that were checked."""
    called = called or str(path)
    with damage_refused(called, "Restore it, or delete it and track again."):
        content = read_file(path)
        check_format(content, FORMAT, called)
        if named := _CHECKSUM_IN_NAME.search(path.name):
            verify(content, named[1], "it", ending=b"\n")
        return msgspec.json.decode(content, type=Record), content
