"""The two commits that a job compares, fetched if a shallow clone lacks them."""

import os
from base64 import b64encode
from pathlib import Path

from harness.errors import HarnessError
from harness.github import job
from harness.sides.git import GitError, find_commit, git, is_shallow

# These run with a write token and secrets, whoever opened the pull request.
_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run", "issue_comment")


def base_and_head() -> tuple[str, str]:
    """A pull request's merge commit and its first parent differ by that pull request and nothing else."""
    event = job.variable("GITHUB_EVENT_NAME")
    if event in _PRIVILEGED_EVENTS:
        raise HarnessError(
            f"A comparison runs the pull request's code, and a `{event}` job holds secrets. "
            "Trigger the workflow on `pull_request`."
        )
    head = job.variable("GITHUB_SHA")
    here = Path.cwd()
    _require(here, head, head)
    # Unlike `HEAD^1`, the commit's own text names its parents in a shallow clone too.
    header = git(here, "cat-file", "commit", head).partition("\n\n")[0]
    parents = [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]
    base = parents[0] if parents else head
    _require(here, base, head)
    return base, head


def _require(clone: Path, commit: str, head: str) -> None:
    if find_commit(clone, commit):
        return
    try:
        # A depth would cut the history of a full clone.
        options = ["--no-tags", "--no-recurse-submodules", *(["--depth=2"] if is_shallow(clone) else [])]
        git(clone, "fetch", *options, "origin", head, env=authorization())
    except GitError as error:
        raise HarnessError(
            f"{error}\nRun actions/checkout first, with `fetch-depth: 2` if this job may not fetch."
        ) from None


def authorization() -> dict[str, str]:
    """Through the environment, the token reaches neither the disk nor the list of processes."""
    if not (token := os.environ.get("GITHUB_TOKEN")):
        return {}
    key = f"http.{job.variable('GITHUB_SERVER_URL')}/.extraheader"
    header = "Authorization: Basic " + b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    settings = {"GIT_CONFIG_COUNT": str(first + 2)}
    # The empty value drops a header that the checkout left: the server refuses two.
    for index, value in enumerate(("", header), first):
        settings |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return settings
