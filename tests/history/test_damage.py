"""One bad record costs only itself, in a folder and on the shared branch."""

import pytest
from simulated_history import simulate

from harness.history.records import record_files, save_record

DAMAGES = {
    "cut": lambda content: content[:100],
    "empty": lambda content: b"",
    "edited": lambda content: content.replace(b"0.02", b"0.92"),
    "newer": lambda content: content.replace(b'"format":1', b'"format":2'),
}


@pytest.fixture
def origin(repo, make_repo):
    origin = make_repo("origin")
    origin.commit({})
    repo.git("remote", "add", "origin", str(origin.path))
    return origin


def recorded(folder, damage="cut"):
    """A step at the third of five commits. Returns the last record's file, which is damaged."""
    *_, last = [save_record(record, folder) for record in simulate([0, 0, 0.5, 0, 0])]
    last.write_bytes(DAMAGES[damage](last.read_bytes()))
    return last


def publish_damage(origin):
    origin.git("switch", "-qc", "results")
    bad = recorded(origin.path / "results")
    origin.commit({})
    origin.git("switch", "-q", "main")
    return bad.name


@pytest.mark.parametrize("damage", DAMAGES)
def test_history_shows_the_others_and_names_it(repo, harness, damage):
    bad = recorded(repo.path / "results", damage)
    history = harness("history", "--format", "json").json
    assert [finding["at"]["depth"] for finding in history["findings"]] == [3]
    assert [note.split()[0] for note in history["notes"]] == [bad.name]


@pytest.mark.parametrize("damage", DAMAGES)
def test_sync_pushes_only_the_others_and_fails(repo, origin, harness, damage):
    bad = recorded(repo.path / "results", damage)
    result = harness("track", "--sync", "results")
    pushed = origin.git("ls-tree", "--name-only", "results:results").split()
    assert pushed == [path.name for path in record_files(bad.parent) if path != bad]
    assert (result.status, bad.name in result.err) == (2, True)


def test_one_that_is_already_on_the_branch_stops_nobody(repo, origin, harness):
    name = publish_damage(origin)
    result = harness("track", "--sync", "results")
    assert (result.status, result.out, name in result.err) == (0, "Fetched 4 and pushed 0 records.\n", True)
    assert len(harness("history", "--format", "json").json["findings"]) == 1


def test_an_intact_copy_mends_the_branch_and_then_a_folder(repo, origin, harness, tmp_path):
    name = publish_damage(origin)
    intact = save_record(simulate([0, 0, 0.5, 0, 0])[-1], repo.path / "results").read_text()
    assert harness("track", "--sync", "results").status == 0
    assert origin.git("show", f"results:results/{name}") == intact.strip()

    bad = recorded(tmp_path / "other")
    assert harness("track", "--sync", "results", "--results", bad.parent).status == 0
    assert bad.read_text() == intact


def test_track_measures_its_commit_again(repo, harness):
    for _ in range(2):
        repo.commit({"harness.toml": '[command]\nrun = "echo BenchmarkEncode 100 1000 ns/op"\n'})
    harness("track")
    (path,) = record_files(repo.path / "results")
    path.write_bytes(path.read_bytes()[:100])
    assert harness("track").status == 0
    assert "in 1 commit" in harness("history").out
