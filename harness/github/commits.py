"""The two commits that a job compares, fetched if a shallow clone lacks them."""

import os
from base64 import b64encode
from pathlib import Path

from harness.errors import HarnessError
from harness.github import job
from harness.system import children

# These run with a write token and secrets, whoever opened the pull request.
_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run", "issue_comment")
_FETCH_SECONDS = 600


def base_and_head() -> tuple[str, str]:
    """A pull request's merge commit and its first parent differ by that pull request and nothing else."""
    event = job.variable("GITHUB_EVENT_NAME")
    if event in _PRIVILEGED_EVENTS:
        raise HarnessError(
            f"A comparison runs the pull request's code, and a `{event}` job holds secrets. "
            "Trigger the workflow on `pull_request`."
        )
    head = job.variable("GITHUB_SHA")
    if not _has(head):
        _fetch(head)
    # Unlike `HEAD^1`, the commit's own text names its parents in a shallow clone too.
    header = _git("cat-file", "commit", head).partition("\n\n")[0]
    parents = [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]
    base = parents[0] if parents else head
    if not _has(base):
        _fetch(head)
    return base, head


def _has(commit: str) -> bool:
    return _git("rev-list", "--ignore-missing", "--no-walk", commit, "--") != ""


def _fetch(commit: str) -> None:
    # A depth would cut the history of a full clone.
    depth = ["--depth=2"] if _git("rev-parse", "--is-shallow-repository") == "true" else []
    _git("fetch", "--no-tags", "--no-recurse-submodules", *depth, "origin", commit, env=_authorization())


def _authorization() -> dict[str, str]:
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


def _git(*words: str, env: dict[str, str] | None = None) -> str:
    variables = {**os.environ, "GIT_TERMINAL_PROMPT": "0", **(env or {})}
    try:
        return children.run(
            ["git", *words], cwd=Path.cwd(), env=variables, timeout=_FETCH_SECONDS, keep=1 << 24
        )
    except children.CommandFailed as error:
        raise HarnessError(
            f"`git {words[0]}` failed:\n{error}\n"
            "Run actions/checkout first, with `fetch-depth: 2` if this job may not fetch."
        ) from None
