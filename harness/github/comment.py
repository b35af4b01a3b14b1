"""The `workflow_run` job that comments. It holds a write token, so it runs nothing from the pull request."""

import tempfile
from pathlib import Path

from msgspec import Struct

from harness.comparison.model import Comparison
from harness.errors import HarnessError
from harness.github import artifact, messages
from harness.github.api import Api
from harness.github.job import Account, PullRequest, WorkflowRun

_AUTHOR = "github-actions[bot]"


class _Artifact(Struct):
    id: int
    expired: bool


class _Artifacts(Struct):
    artifacts: list[_Artifact]


class _Comment(Struct):
    id: int
    user: Account | None
    body: str = ""


def comment(api: Api, run: WorkflowRun, name: str) -> str:
    """Bring the pull request's comment up to date with a finished check. Returns what was done."""
    if run.event != "pull_request" or run.conclusion not in ("success", "failure", "timed_out"):
        return "Nothing to do: this was not a finished check of a pull request."
    numbers = _pull_requests(api, run)
    if not numbers:
        return "Nothing to do: the pull request is closed, or has a newer commit."
    footer = f"Commit {run.head_sha[:10]} · [job log]({run.html_url})"
    result: Comparison | str = "The check ended before it uploaded a report."
    if report := _newest_report(api, run, name):
        footer += f" · [HTML report]({run.html_url}/artifacts/{report.id})"
        origin, result = _read_report(api.download(f"actions/artifacts/{report.id}/zip"))
        if origin is not None:
            if origin.number not in numbers or origin.commit != run.head_sha:
                raise HarnessError(
                    f"The artifact claims pull request {origin.number} at {origin.commit[:10]!r}, which did "
                    "not start this run. Nothing was posted. See what the pull request does to the workflow."
                )
            numbers = [origin.number]
    news = isinstance(result, str) or messages.worth_saying(result)
    if isinstance(result, Comparison) and result.exit_status == 0 and run.conclusion != "success":
        footer = f"**These results pass, but the workflow failed.** The job log says why.\n\n{footer}"
    body = messages.comment_body(name, result, footer)
    return " ".join(_update(api, number, name, body, may_post=news) for number in numbers)


def _pull_requests(api: Api, run: WorkflowRun) -> list[int]:
    """Found from facts that GitHub supplies: the event's own list of pull requests is empty for a fork."""
    if run.head_repository is None:
        return []
    branch = f"{run.head_repository.owner.login}:{run.head_branch}"
    return [
        pull.number
        for page in api.pages("pulls", list[PullRequest], state="open", head=branch)
        for pull in page
        if pull.head.repo is not None
        and (pull.head.repo.id, pull.head.ref, pull.head.sha)
        == (run.head_repository.id, run.head_branch, run.head_sha)
    ]


def _newest_report(api: Api, run: WorkflowRun, name: str) -> _Artifact | None:
    pages = api.pages(f"actions/runs/{run.id}/artifacts", _Artifacts, name=artifact.report_name(name))
    reports = [report for page in pages for report in page.artifacts if not report.expired]
    return max(reports, key=lambda report: report.id, default=None)


def _read_report(archive: bytes) -> tuple[artifact.Origin | None, Comparison | str]:
    """An unreadable report must still replace an earlier "Passed"."""
    origin = None
    with tempfile.TemporaryDirectory(prefix="harness-") as scratch:
        folder = Path(scratch)
        try:
            artifact.unpack(archive, folder)
            origin = artifact.read_origin(folder)
            return origin, artifact.read_comparison(folder)
        except HarnessError as error:
            return origin, str(error).replace(f"{scratch}/", "")


def _update(api: Api, number: int, name: str, body: str, *, may_post: bool) -> str:
    thread = f"issues/{number}/comments"
    for page in api.pages(thread, list[_Comment]):
        for earlier in page:
            # Anyone can copy the marker, and this token could edit their comment.
            if (
                earlier.user
                and earlier.user.login == _AUTHOR
                and earlier.body.startswith(messages.marker(name))
            ):
                api.send("PATCH", f"issues/comments/{earlier.id}", {"body": body})
                return f"Updated the comment on pull request {number}."
    if not may_post:
        return f"Nothing changed, so pull request {number} gets no comment."
    api.send("POST", thread, {"body": body})
    return f"Commented on pull request {number}."
