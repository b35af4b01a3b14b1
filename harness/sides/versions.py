"""A revision's version of single files of the checkout, without a copy of its whole tree."""

import filecmp
import os
import tempfile
from functools import cache, cached_property
from pathlib import Path

from harness.sides import snapshot
from harness.sides.git import GitError, git
from harness.sides.links import turn_inward
from harness.system import children


class Versions:
    def __init__(self, repository: Path, commit: str) -> None:
        """An empty `commit` is the working tree."""
        self._repository, self._commit = repository, commit
        self.locate = cache(self._locate)  # a suite's cases name the same few files

    def holds(self, path: Path) -> bool:
        return self._name(path) in self._files if self._commit else path.is_file()

    def under(self, path: Path) -> set[Path]:
        """The files at or under `path`, relative to it."""
        top = self._name(path)
        files = map(Path, self._files)
        return {file.relative_to(top) for file in files if file.is_relative_to(top)} if top else set()

    def _locate(self, path: Path) -> Path:
        """Where to read the revision's `path`. A file that git does not track is the same for all."""
        name = self._name(path) if self._commit else None
        if name is None:
            return path
        if name not in self._files:
            return self._links / name if self._is_tracked(name) else path
        file = self._files[name]
        if path.is_file() and snapshot.of_file(path).blob == file.blob:
            return path
        # One place for one content, so that equal settings of two revisions compare equal.
        copy = children.scratch() / "versions" / file.blob / name
        if not copy.exists():
            snapshot.export({name: file}, children.scratch() / "versions" / file.blob)
        # Git's filters can make a file differ from its blob.
        return path if path.is_file() and filecmp.cmp(path, copy, shallow=False) else copy

    def _name(self, path: Path) -> str | None:
        """The file that `path` leads to through the revision's own links; None outside the repository."""
        if not path.is_relative_to(self._repository):
            return None
        real = Path(os.path.realpath(self._links / path.relative_to(self._repository)))
        return real.relative_to(self._links).as_posix() if real.is_relative_to(self._links) else None

    def _is_tracked(self, name: str) -> bool:
        try:
            return bool(git(self._repository, "--literal-pathspecs", "ls-files", "--", name))
        except GitError:
            return False

    @cached_property
    def _files(self) -> snapshot.Snapshot:
        if self._commit:
            return snapshot.of_commit(self._repository, self._commit)
        return snapshot.of_worktree(self._repository)

    @cached_property
    def _links(self) -> Path:
        """A tree with nothing but the links."""
        folder = Path(tempfile.mkdtemp(dir=children.scratch()))
        links = {name: file for name, file in self._files.items() if file.is_link}
        snapshot.export(links, folder)
        turn_inward(links, folder, self._repository)
        return folder
