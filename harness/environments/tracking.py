"""Making a side's copy a git repository, for build tools that ask git which files belong to a package."""

import os
from collections.abc import Iterable
from pathlib import Path

from harness.sides.git import git

# The same files give the same commit, whatever the user's own settings are.
_VARIABLES = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "harness"), ("EMAIL", "harness@localhost"), ("DATE", "946684800 +0000"))
    },
}
# One pack that is quick to write, instead of a further file for each file.
_PACKED = ("-c", "core.bigFileThreshold=1", "-c", "core.compression=1")


def track(tree: Path, names: Iterable[str]) -> None:
    """It has one commit, and no tie to the user's repository."""
    git(tree, "init", "--quiet", "--template=", env=_VARIABLES)
    (tree / ".git" / "info").mkdir(exist_ok=True)
    (tree / ".git" / "info" / "attributes").write_text("* -text -filter -ident -working-tree-encoding\n")
    listed = "".join(f"{name}\0" for name in names)
    git(tree, *_PACKED, "update-index", "--add", "-z", "--stdin", stdin=listed, env=_VARIABLES)
    git(tree, "commit", "--quiet", "--allow-empty", "--message=A side", env=_VARIABLES)
