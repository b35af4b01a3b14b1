import io
import json
import time
import zipfile

import msgspec
import pytest
from github_stand_in import REPOSITORY, TOKEN, pull_request, workflow_run

from harness.errors import HarnessError
from harness.github import artifact
from harness.github.api import Api, connect
from harness.github.comment import comment
from harness.github.job import WorkflowRun
from harness.github.messages import marker
from harness.runs.model import Case, Outcome, Run, Series, Shard, Side
from harness.runs.store import encode_run

COMMIT = "c0ffee" * 6 + "abcd"
PULL = pull_request(COMMIT)


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as output:
        for name, content in files.items():
            output.writestr(name, content)
    return archive.getvalue()


def report(ratios, number=7, commit=COMMIT, **fields):
    """The files of an artifact, for cases whose time changed by these ratios."""
    cases = [
        Case(
            name=name,
            outcomes=[Outcome()] * 2,
            series=[Series(metric="time", unit="second", values=[[1.0] * 8, [ratio] * 8])],
        )
        for name, ratio in ratios.items()
    ]
    sides = [Side(label=label, kind="revision") for label in ("base", "head")]
    stored = encode_run(Run(paired=True, sides=sides, cases=cases, **fields))
    origin = json.dumps({"number": number, "commit": commit})
    return {f"runs/all/{name}": content for name, content in stored.items()} | {"pull-request.json": origin}


@pytest.fixture
def waits():
    return []


@pytest.fixture
def finish(github, waits):
    """Finishes a check that uploaded these files, and runs the commenter."""
    github.pulls.append(PULL)

    def run_commenter(files, conclusion="failure", token=TOKEN):
        github.artifacts = {"coverage": b"not ours"}
        if files is not None:
            github.artifacts["harness-report"] = files if isinstance(files, bytes) else zipped(files)
        run = msgspec.convert(workflow_run(PULL, conclusion), WorkflowRun)
        with connect(github.url, REPOSITORY, token) as client:
            return comment(Api(client, waits.append), run, "harness")

    return run_commenter


def test_one_comment_appears_with_the_first_news_and_is_then_kept_current(github, finish):
    finish(report({"a": 1.0}), "success")
    assert github.comments == []
    finish(report({"a": 1.5}))
    assert "Failed" in github.comments[0]["body"]
    assert "/actions/runs/99/artifacts/1)" in github.comments[0]["body"]
    finish(report({"a": 1.0}), "success")
    assert ["Passed" in each["body"] for each in github.comments] == [True]


def test_an_accepted_change_is_news(github, finish):
    finish(report({"a": 1.5}, accepted=["*"]), "success")
    assert "Passed" in github.comments[0]["body"]
    assert "regressed (accepted)" in github.comments[0]["body"]


def test_its_own_comment_is_found_on_a_later_page_and_a_copy_is_left_alone(github, finish):
    copy = github.add_comment(marker("harness") + "mine", login="someone")
    other_check = github.add_comment(marker("nightly") + "theirs")
    for _ in range(230):
        github.add_comment("chatter", login="someone")
    own = github.add_comment(marker("harness") + "old")
    finish(report({"a": 1.5}))
    assert len(github.comments) == 233
    assert "Failed" in own["body"]
    assert copy["body"].endswith("mine") and other_check["body"].endswith("theirs")


def test_a_long_comment_is_cut_and_keeps_the_regression(github, finish):
    finish(report({f"case-{index}": 0.5 for index in range(1200)} | {"zebra": 1.5}))
    assert "`zebra`" in github.comments[0]["body"]
    assert "Cut to fit" in github.comments[0]["body"]


@pytest.mark.parametrize("claim", [{"number": 8}, {"commit": "f" * 40}])
def test_an_artifact_that_claims_another_pull_request_or_commit_is_refused(github, finish, claim):
    github.pulls.append(pull_request(COMMIT, number=8, owner="bystander"))
    with pytest.raises(HarnessError, match="did not start this run"):
        finish(report({"a": 1.5}, **claim))
    assert github.comments == []


def test_of_two_pull_requests_from_one_branch_only_the_measured_one_is_told(github, finish):
    github.pulls.append(pull_request(COMMIT, number=8))
    finish(report({"a": 1.5}, number=8))
    assert [each["on"] for each in github.comments] == [8]


def test_a_late_result_for_an_older_commit_is_dropped(github, finish):
    github.pulls[:] = [pull_request("1" * 40)]
    assert "newer commit" in finish(report({"a": 1.5}))
    assert github.comments == []


def test_a_cancelled_check_says_nothing(github, finish):
    finish(None, "cancelled")
    assert github.requests == []


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (None, "ended before it uploaded"),
        (b"not a zip", "Cannot unpack"),
        (report({"a": 1.0}) | {"../outside.json": "{}"}, "which no check writes"),
        (report({"a": 1.0}) | {"pull-request.json": "[]"}, "no valid pull-request.json"),
        (report({"a": 1.0}) | {"runs/all/manifest.json": "{"}, "damaged"),
        (report({"a": 1.0}, shard=Shard(1, 2, "plan")), "2/2 is missing"),
    ],
    ids=["none", "not-zip", "outside", "origin", "damaged", "shard"],
)
def test_a_missing_or_bad_report_replaces_an_earlier_pass(github, finish, files, cause):
    earlier = github.add_comment(marker("harness") + "Passed")
    finish(files)
    assert "Passed" not in earlier["body"]
    assert cause in earlier["body"]


def test_an_archive_that_expands_too_far_is_not_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(artifact, "_LARGEST_CONTENT", 1000)
    with pytest.raises(HarnessError, match="too large"):
        artifact.unpack(zipped({"big.json": " " * 1001}), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_passing_results_from_a_failed_workflow_say_so(github, finish):
    finish(report({"a": 0.5}), "failure")
    assert "the workflow failed" in github.comments[0]["body"]


def test_each_kind_of_rate_limit_is_waited_out(github, finish, waits):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 200}
    github.refusals = [
        ("GET", 403, spent, "API rate limit exceeded"),
        ("GET", 502, {}, "Server Error"),
        ("POST", 403, {}, "You have exceeded a secondary rate limit."),
        ("POST", 429, {"retry-after": 17}, "You have exceeded a secondary rate limit."),
    ]
    finish(report({"a": 1.5}))
    assert waits == [pytest.approx(200, abs=60), 4, 60, 17]
    assert len(github.comments) == 1


@pytest.mark.parametrize(
    ("refusals", "remedy", "tries"),
    [
        ([("GET", 429, {"retry-after": 3600}, "")], "again in 60 min", 1),
        ([("GET", 429, {"retry-after": 1}, "")] * 9, "rate limit", 4),
        ([("POST", 502, {}, "Server Error")], "Run the job again", 1),
    ],
)
def test_it_gives_up_with_a_remedy(github, finish, waits, refusals, remedy, tries):
    github.refusals = list(refusals)
    with pytest.raises(HarnessError, match=remedy):
        finish(report({"a": 1.5}))
    assert len(waits) == tries - 1


def test_a_read_only_token_names_the_permission(github, finish, waits):
    github.may_write = False
    with pytest.raises(HarnessError, match=r"403.*pull-requests: write"):
        finish(report({"a": 1.5}))
    assert waits == []


def test_a_wrong_token_is_not_repeated_in_the_error(finish):
    with pytest.raises(HarnessError, match="401") as raised:
        finish(None, token="expired-token")
    assert "expired-token" not in str(raised.value)
