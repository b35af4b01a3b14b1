"""Choosing one line of commits. After a rebase or a force-push, the records hold several."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from harness.history.records import Point, Record
from harness.sides.git import GitError, find_commit, git

_Place = tuple[int, str]  # a depth and a commit


class Clone(Struct, frozen=True):
    """What a repository knows. Without one, the records' own parents and times decide."""

    head: str | None = None
    parents: dict[str, str] = {}  # the first, or "", of each commit that a reference leads to
    dropped: frozenset[str] = frozenset()  # recorded commits that it has, and no reference leads to


def read_clone(repository: Path | None, records: Sequence[Record]) -> Clone:
    commits = {record.point.id for record in records if not record.point.package}
    if repository and commits:
        with suppress(GitError):
            listed = git(repository, "rev-list", "--all", "--parents", "--")
            parents = {words[0]: "".join(words[1:2]) for words in map(str.split, listed.splitlines())}
            asked = "".join(f"{commit}\n" for commit in commits - parents.keys() if commit.isalnum())
            offline = {"GIT_NO_LAZY_FETCH": "1"}  # a partial clone would ask origin for each
            held = git(repository, "cat-file", "--batch-check=%(objectname)", stdin=asked, env=offline)
            return Clone(find_commit(repository, "HEAD"), parents, frozenset(held.splitlines()) & commits)
    return Clone()


def on_one_line(records: Sequence[Record], clone: Clone) -> tuple[list[Record], set[str]]:
    """The records of the present line, and the anchors that do not lie on it."""
    if records[0].point.package:
        return list(records), set()
    checked_out = set()
    commit = clone.head
    while commit:
        checked_out.add(commit)
        commit = clone.parents.get(commit)

    def trust(record: Record) -> tuple[bool, bool, bool, str]:
        commit = record.point.id
        return commit in checked_out, commit in clone.parents, commit not in clone.dropped, record.created

    line = _Line(clone, {r.point.id: r.parent for r in records if r.parent.depth < r.point.depth})
    kept = {record.point.id for record in sorted(records, key=trust, reverse=True) if line.take(record)}
    # A change from such an anchor to the first record happened at no commit of this line.
    strays = {record.anchor.id for record in records if line.excludes(record.anchor)}
    return [record for record in records if record.point.id in kept], strays


class _Line:
    """Commits by depth. It takes each that, with all its known ancestors, contradicts none that it has."""

    def __init__(self, clone: Clone, recorded_parents: Mapping[str, Point]) -> None:
        self._clone = clone
        self._recorded_parents = recorded_parents
        self._commits: dict[int, str] = {}
        self._refused: set[str] = set()
        self._tip: Point | None = None

    def excludes(self, point: Point) -> bool:
        return self._commits.get(point.depth, point.id) != point.id

    def take(self, record: Record) -> bool:
        point, tip = record.point, self._tip
        new: dict[int, str] = {}
        met = None
        for depth, commit in self._ancestry(point):
            if depth in self._commits or commit in self._refused:
                met = depth, commit
                break
            new[depth] = commit
        fits = met is None or self._commits.get(met[0]) == met[1]
        if not fits:
            self._refused.update(new.values())
        elif tip and new:
            # Commits that nobody recorded may hide the fork. None is measured before its ancestor is made.
            unlinked = point.depth > tip.depth and met != (tip.depth, tip.id)
            fits = point.id not in self._clone.dropped and not (
                unlinked and _before(record.created, tip.date)
            )
            if not fits:
                self._refused.add(point.id)
        if fits:
            self._commits |= new
            self._tip = point if tip is None or point.depth > tip.depth else tip
        return fits

    def _ancestry(self, point: Point) -> Iterator[_Place]:
        depth, commit = point.depth, point.id
        while depth >= 0:
            yield depth, commit
            if parent := self._clone.parents.get(commit):
                depth, commit = depth - 1, parent
            elif (recorded := self._recorded_parents.get(commit)) and recorded.depth < depth:
                depth, commit = recorded.depth, recorded.id
            else:
                return


def _before(one: str, other: str) -> bool:
    try:
        return datetime.fromisoformat(one) < datetime.fromisoformat(other)
    except (ValueError, TypeError):
        return False
