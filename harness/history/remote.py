"""The repository's remote: exchanging records with a branch there, and linking to its commits."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.errors import HarnessError
from harness.history.records import open_record, record_files
from harness.runs.files import write_whole
from harness.sides.git import GitError, git
from harness.system import children
from harness.system.progress import say

_FOLDER = "results"  # on the branch
_ATTEMPTS = 10
_REFUSALS = 3  # while the branch stands still, so that no race explains them
_AUTHOR = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "harness"), ("EMAIL", "harness@invalid"))
}
_HOSTED = re.compile(
    r"(?:https://(?:[^/]*@)?|ssh://[^/]*@|[\w.-]+@)([\w.-]+)(?::\d+/|[:/])([\w./~-]+?)(?:\.git)?/?"
)


def commit_address(repository: Path) -> str:
    """What goes before a commit's hash to make its web address. Never the remote's credentials."""
    with suppress(GitError):
        if found := _HOSTED.fullmatch(git(repository, "config", "remote.origin.url")):
            return f"https://{found[1]}/{found[2]}/commit/"
    return ""


def sync(repository: Path, branch: str, folder: Path, env: Mapping[str, str]) -> tuple[int, int]:
    """Give the folder and origin's branch each the other's records. Returns how many came, and went.

    Only intact records travel, and one replaces a damaged copy of itself. Files are otherwise only added,
    so a push that loses a race is simply made again on top of the winner's.
    """
    reference = f"refs/heads/{branch}"
    try:
        git(repository, "check-ref-format", reference)
        url = git(repository, "remote", "get-url", "origin")
    except GitError:
        raise HarnessError(
            f"Cannot sync with '{branch}'. Give a branch name, and a remote 'origin'."
        ) from None
    if (repository / url).exists():
        url = str((repository / url).resolve())
    local, local_damage = _sorted_out(record_files(folder), "")
    problem = None
    refused_at: list[str] = []
    for attempt in range(_ATTEMPTS):
        # A repository of our own, so that the user's gains no objects and no references.
        with TemporaryDirectory(dir=children.scratch()) as name:
            clone = Path(name)
            tip = _fetch(clone, url, reference, env)
            if refused_at.count(tip) >= _REFUSALS:
                break
            remote, remote_damage = _sorted_out(record_files(clone / _FOLDER), f"origin's '{branch}'")
            came = {folder / file: remote[file] for file in remote.keys() - local.keys()}
            went = {clone / _FOLDER / file: local[file] for file in local.keys() - remote.keys()}
            write_whole(came)
            try:
                _push(clone, reference, went, env)
            except GitError as error:
                problem = error
                refused_at.append(tip)
                time.sleep(random.uniform(0, 0.3 * (attempt + 1)))
                continue
        for file in sorted(remote_damage.keys() - local.keys()):
            say(remote_damage[file])
        # What the branch already has was not lost here, and must not fail every later job.
        if lost := sorted(local_damage.keys() - remote.keys() - remote_damage.keys()):
            problems = "\n".join(local_damage[file] for file in lost)
            raise HarnessError(f"{problems}\nAll other records were exchanged.")
        return len(came), len(went)
    raise HarnessError(
        f"{problem}\nThe records are still in {folder}. Check the right to push to '{branch}'."
    )


def _sorted_out(paths: list[Path], place: str) -> tuple[dict[str, bytes], dict[str, str]]:
    """By name: the content of the intact records, and what is wrong with the others."""
    intact, damage = {}, {}
    for path in paths:
        try:
            intact[path.name] = open_record(path, place and f"{path.name} on {place}")[1]
        except HarnessError as error:
            damage[path.name] = str(error)
    return intact, damage


def _fetch(clone: Path, url: str, reference: str, env: Mapping[str, str]) -> str:
    """Where the branch stood, if it exists."""
    git(clone, "init", "--quiet")
    git(clone, "remote", "add", "--", "origin", url)
    try:
        if tip := git(clone, "ls-remote", "origin", reference, env=env):
            git(clone, "fetch", "--quiet", "--depth=1", "--no-tags", "origin", reference, env=env)
            # A link on the branch must not lead a read or a write out of this clone.
            plainly = ("-c", "core.autocrlf=false", "-c", "core.symlinks=false")
            git(clone, *plainly, "checkout", "--quiet", "--detach", "FETCH_HEAD")
    except GitError as error:
        raise HarnessError(f"{error}\nCheck the network, and the right to read 'origin'.") from None
    return tip


def _push(clone: Path, reference: str, files: Mapping[Path, bytes], env: Mapping[str, str]) -> None:
    if not files:
        return
    write_whole(files)
    git(clone, "add", "--force", _FOLDER)
    git(clone, "commit", "--quiet", "--no-gpg-sign", "-m", "Record results", env=_AUTHOR)
    git(clone, "push", "--quiet", "origin", f"HEAD:{reference}", env=env)
