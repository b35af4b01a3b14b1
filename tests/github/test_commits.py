from base64 import b64decode

import pytest
from github_runner import commit, git

from harness.errors import HarnessError
from harness.github.commits import base_and_head


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """Clones three commits, after which the origin gains a fourth. Returns all four."""

    def make(*options):
        origin = tmp_path / "origin"
        git(tmp_path, "init", "-qb", "main", "origin")
        commits = [commit(origin, {"file": text}) for text in "abc"]
        git(tmp_path, "clone", "-q", *options, origin.as_uri(), "clone")
        monkeypatch.chdir(tmp_path / "clone")
        monkeypatch.setenv("GITHUB_EVENT_NAME", "push")
        monkeypatch.delenv("GITHUB_TOKEN", raising=False)
        return [*commits, commit(origin, {"file": "d"})]

    return make


@pytest.mark.parametrize("options", [(), ("--depth=1",)])
def test_a_missing_commit_is_fetched_and_a_full_clone_stays_full(clone, monkeypatch, options):
    commits = clone(*options)
    monkeypatch.setenv("GITHUB_SHA", commits[3])
    assert base_and_head() == (commits[2], commits[3])
    assert git(".", "rev-list", "--count", commits[3]) == ("2" if options else "4")


def test_a_first_commit_is_compared_with_itself(clone, monkeypatch):
    first = clone()[0]
    monkeypatch.setenv("GITHUB_SHA", first)
    assert base_and_head() == (first, first)


def test_a_fetch_sends_the_jobs_token_once_and_a_refusal_names_the_remedy(clone, monkeypatch, github):
    monkeypatch.setenv("GITHUB_SHA", clone("--depth=1")[2])
    monkeypatch.setenv("GITHUB_SERVER_URL", github.url)
    monkeypatch.setenv("GITHUB_TOKEN", "job-token")
    git(".", "remote", "set-url", "origin", f"{github.url}/acme/engine")
    git(".", "config", f"http.{github.url}/.extraheader", "Authorization: Basic left-by-the-checkout")
    with pytest.raises(HarnessError, match="fetch-depth: 2"):
        base_and_head()
    (header,) = github.authorizations[0]
    assert b64decode(header.removeprefix("Basic ")) == b"x-access-token:job-token"
    assert header not in git(".", "config", "--list")


def test_outside_a_job_the_error_points_to_compare(monkeypatch):
    monkeypatch.delenv("GITHUB_EVENT_NAME", raising=False)
    with pytest.raises(HarnessError, match="use `harness compare`"):
        base_and_head()
