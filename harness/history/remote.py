"""The repository's remote: exchanging records with a branch there, and linking to its commits."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.errors import HarnessError
from harness.history.records import record_files
from harness.runs.files import write_whole
from harness.sides.git import GitError, git
from harness.system import children

_FOLDER = "results"  # on the branch
_ATTEMPTS = 10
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

    Files are only ever added, so a push that loses a race is simply made again on top of the winner's.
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
    local = {path.name for path in record_files(folder)}
    problem = None
    for attempt in range(_ATTEMPTS):
        # A repository of our own, so that the user's gains no objects and no references.
        with TemporaryDirectory(dir=children.scratch()) as name:
            clone = Path(name)
            _fetch(clone, url, reference, env)
            remote = {path.name for path in record_files(clone / _FOLDER) if not path.is_symlink()}
            for file in remote - local:
                write_whole({folder / file: (clone / _FOLDER / file).read_bytes()})
            try:
                _push(clone, reference, [folder / file for file in sorted(local - remote)], env)
                return len(remote - local), len(local - remote)
            except GitError as error:
                problem = error
                if not re.search(r"fetch first|fast-forward|cannot lock|failed to update|exists", str(error)):
                    break
        time.sleep(random.uniform(0, 0.3 * (attempt + 1)))
    raise HarnessError(
        f"{problem}\nThe records are still in {folder}. Check the right to push to '{branch}'."
    )


def _fetch(clone: Path, url: str, reference: str, env: Mapping[str, str]) -> None:
    git(clone, "init", "--quiet")
    git(clone, "remote", "add", "--", "origin", url)
    try:
        if git(clone, "ls-remote", "origin", reference, env=env):
            git(clone, "fetch", "--quiet", "--depth=1", "--no-tags", "origin", reference, env=env)
            git(clone, "-c", "core.autocrlf=false", "checkout", "--quiet", "--detach", "FETCH_HEAD")
    except GitError as error:
        raise HarnessError(f"{error}\nCheck the network, and the right to read 'origin'.") from None


def _push(clone: Path, reference: str, files: list[Path], env: Mapping[str, str]) -> None:
    if not files:
        return
    for file in files:
        write_whole({clone / _FOLDER / file.name: file.read_bytes()})
    git(clone, "add", "--force", _FOLDER)
    git(clone, "commit", "--quiet", "--no-gpg-sign", "-m", "Record results", env=_AUTHOR)
    git(clone, "push", "--quiet", "origin", f"HEAD:{reference}", env={**env, "LC_ALL": "C"})
