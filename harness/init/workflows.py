"""The defaults for a repository's GitHub workflows."""

import json
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from harness.bundle import PACKAGE
from harness.sides.git import GitError, find_commit, git

UNKNOWN_ACTION = "OWNER/REPO@COMMIT"
_GITHUB = re.compile(r"github\.com[:/]([\w-]+/[\w.-]+?)(?:\.git)?/?$")


def default_branch(repository: Path) -> str:
    with suppress(GitError):
        return git(repository, "symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    usual = (name for name in ("main", "master") if find_commit(repository, f"refs/heads/{name}"))
    return next(usual, "") or git(repository, "branch", "--show-current") or "main"


def installed_action(repository: Path) -> str:
    """Where this harness came from, so that CI runs the same one."""
    source = PACKAGE.parent
    if (source / ".github" / "actions" / "compare").is_dir():
        if source.is_relative_to(repository):
            return "/".join([".", *source.relative_to(repository).parts])
        with suppress(GitError):
            if place := _GITHUB.search(git(source, "remote", "get-url", "origin")):
                return f"{place[1]}@{git(source, 'rev-parse', 'HEAD')}"
    origin = json.loads(metadata.distribution("tokenizer-harness").read_text("direct_url.json") or "{}")
    if "vcs_info" in origin and (place := _GITHUB.search(origin["url"])):
        return f"{place[1]}@{origin['vcs_info']['commit_id']}"
    return UNKNOWN_ACTION
