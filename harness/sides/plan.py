"""Everything that goes into a side's environment."""

import posixpath
from pathlib import Path

from msgspec import Struct

from harness.errors import HarnessError
from harness.runs.model import Side
from harness.settings.config import Command, Recipe
from harness.sides.snapshot import Snapshot


class Plan(Struct, frozen=True, kw_only=True):
    side: Side
    family: str  # sides of one family share compiler output and dependency versions
    files: Snapshot
    prefix: str  # the folder, within `files`, that the recipe's paths are relative to
    recipe: Recipe
    command: Command | None = None  # the project's own benchmarks, which then take the suites' place
    origin: Path  # the folder that `files` mirror
    shared: Path  # the folder that `data` is taken from
    borrowed: bool = False  # the adapter or the benchmarks are not this revision's own
    built_in_adapter: bool = False

    @property
    def is_source(self) -> bool:
        """Whether the files are the project's own, from its repository."""
        return self.side.kind in ("revision", "worktree")

    def path(self, relative: str) -> str:
        path = posixpath.normpath(posixpath.join(self.prefix, relative))
        if path.partition("/")[0] in ("", ".."):
            raise HarnessError(
                f"The path '{relative}' is not inside the project, so both sides would share it. "
                "Give a relative path within the repository."
            )
        return path
