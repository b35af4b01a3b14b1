"""Keeping a copy's symbolic links from leading back to the user's files."""

import os
from contextlib import suppress
from pathlib import Path

from harness.sides.git import GitError, git
from harness.sides.snapshot import Snapshot


def turn_inward(files: Snapshot, copy: Path, origin: Path) -> None:
    """Point each link that leads into `origin` at the same place in `copy`."""
    links = [name for name, file in files.items() if file.is_link and (copy / name).is_symlink()]
    roots = _checkouts(origin) if links else []
    for name in links:
        link = copy / name
        text = link.readlink()
        if not text.is_absolute() and not f"{os.path.normpath(Path(name).parent / text)}/".startswith("../"):
            continue
        target = Path(os.path.normpath((origin / name).parent / text))
        if place := next(filter(None, (_place_in(root, target) for root in roots)), None):
            link.unlink()
            link.symlink_to(os.path.relpath(copy / place, link.parent))
            # An ignored folder, which a build may expect to write to.
            if target.is_dir() and Path(os.path.realpath(copy / place)).is_relative_to(copy):
                with suppress(OSError):
                    (copy / place).mkdir(parents=True)


def _checkouts(origin: Path) -> list[Path]:
    """With the repository's other working trees. One may lie in another, so the innermost come first."""
    roots = {origin}
    if (origin / ".git").exists():
        with suppress(GitError):
            lines = git(origin, "worktree", "list", "--porcelain").split("\n")
            roots |= {Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")}
    return sorted(roots, key=lambda root: -len(root.parts))


def _place_in(root: Path, target: Path) -> Path | None:
    """Links are followed only as far as `root`: those within it are each revision's own."""
    for start in (*reversed(target.parents), target):
        if (real := Path(os.path.realpath(start))).is_relative_to(root):
            return real.relative_to(root) / target.relative_to(start)
    return None
