"""A history whose commits were rebased, amended or dropped shows what happened on the present line."""

import pytest

OWN = '[command]\nrun = "sh cost"\n'


@pytest.fixture(autouse=True)
def ignored(repo):
    (repo.path / ".git/info/exclude").write_text("results\n")


def commits(repo, *times, tag="old"):
    """Each commit's benchmark reports one of these times."""
    scripts = [f"echo BenchmarkEncode 100 {time} ns/op # {tag} {at}" for at, time in enumerate(times)]
    return [repo.commit({"harness.toml": OWN, "cost": script}) for script in scripts]


def forget_dropped_commits(repo):
    """As in a fresh clone."""
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")


def findings(harness, *options, **where):
    history = harness("history", "--format", "json", *options, **where).json
    return [(found["verdict"], found["after"]["id"], found["at"]["id"]) for found in history["findings"]]


def test_a_rebased_step_is_reported_once_at_its_new_commit(repo, harness, tmp_path):
    old = commits(repo, 1000, 1000, 2000, 2000)
    harness("track", f"{old[0]}..")
    repo.git("branch", "backup")
    repo.git("reset", "-q", "--hard", old[0])
    new = commits(repo, 1000, 1000, 1000, 2000, 2000, tag="new")
    harness("track", f"{old[0]}..")

    expected = [("regressed", new[2], new[3])]
    assert findings(harness) == expected
    repo.git("branch", "-qD", "backup")
    assert findings(harness) == expected
    forget_dropped_commits(repo)
    assert findings(harness) == expected
    assert findings(harness, "--results", repo.path / "results", cwd=tmp_path) == expected


@pytest.mark.parametrize("new_commits", [1, 4])
def test_a_slowdown_that_a_force_push_removed_leaves_no_finding(repo, harness, new_commits):
    old = commits(repo, 1000, 1000, 2000, 2000)
    harness("track", f"{old[0]}..")
    repo.git("reset", "-q", "--hard", old[1])
    commits(repo, *[1000] * new_commits, tag="new")
    assert findings(harness) == []
    harness("track")
    forget_dropped_commits(repo)
    assert findings(harness) == []
    assert "on another branch: 2 recorded commits" in harness("history").out


@pytest.mark.parametrize("still_held", [True, False])
def test_an_anchor_that_was_rewritten_invents_no_change(repo, harness, still_held):
    old = commits(repo, 1000, 2000, 2000)
    harness("track")
    repo.git("reset", "-q", "--hard", old[0])
    new = commits(repo, 1000, 1000, 1000, 1500, tag="new")
    if not still_held:
        forget_dropped_commits(repo)
    assert harness("track", f"{new[0]}..").status == 0
    assert findings(harness) == [("regressed", new[2], new[3])]


def test_each_branch_has_its_own_history(repo, harness):
    main = commits(repo, 1000, 1000, 1000, 1000)
    harness("track", f"{main[0]}..")
    repo.git("switch", "-qc", "feature", main[1])
    feature = commits(repo, 2000, 2000, tag="feature")
    harness("track", f"{main[1]}..")
    assert findings(harness) == [("regressed", main[1], feature[0])]
    repo.git("switch", "-q", "main")
    assert findings(harness) == []


def test_a_clone_that_is_behind_shows_the_newer_records(repo, make_repo, harness):
    line = commits(repo, 1000, 1000)
    behind = make_repo("behind")
    behind.git("pull", "-q", str(repo.path), "main")
    line += commits(repo, 1000, 2000, tag="later")
    harness("track", f"{line[0]}..")
    shown = findings(harness, "--results", repo.path / "results", cwd=behind.path)
    assert shown == [("regressed", line[2], line[3])]
