"""No link leads from a side back to the user's files."""

import pytest
from small_engine import CONFIG

WRITES = '[command]\nrun = "true"\nbuild = "echo built > link/file"\n'


@pytest.mark.parametrize("route", ["direct", "alias", "main worktree"])
@pytest.mark.parametrize("ignored", ["", "folder"])
def test_a_build_cannot_write_through_a_link(repo, build, tmp_path, monkeypatch, route, ignored):
    (tmp_path / "alias").symlink_to(repo.path)
    (repo.path / "link").symlink_to((tmp_path / "alias" if route == "alias" else repo.path) / "folder")
    repo.commit({"harness.toml": WRITES, "folder/file": "mine", ".gitignore": ignored})
    if route == "main worktree":
        repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
        monkeypatch.chdir(tmp_path / "linked")
    tree = build({}).tree
    assert (repo.path / "folder/file").read_text() == "mine"
    assert (tree / "folder/file").read_text() == "built\n"


def test_each_side_reads_its_own_file_through_a_link(repo, harness):
    (repo.path / "link").symlink_to(repo.path / "result")
    repo.commit({"harness.toml": '[command]\nrun = "cat link"', "result": "BenchmarkA 100 100 ns/op\n"})
    repo.commit({"result": "BenchmarkA 100 300 ns/op\n"})
    assert harness("compare", "HEAD~1", "HEAD", "--format=json").row("A")["verdict"] == "regressed"


def test_loops_in_the_tree_and_in_data_do_not_stop_a_build(repo, build):
    repo.write({".gitignore": "data", "data/file": "words"})
    for link, target in (("loop", repo.path / "loop"), ("data/loop", "loop"), ("data/again", ".")):
        (repo.path / link).symlink_to(target)
    tree = build({"harness.toml": '[command]\nrun = "true"\ndata = ["data"]'}).tree
    assert [path.name for path in (tree / "data").iterdir()] == ["file"]


@pytest.mark.parametrize(
    "words",
    [
        "compare loop HEAD",
        "compare HEAD HEAD --config loop",
        "compare HEAD HEAD --suite loop/a.toml",
        "compare HEAD HEAD --model loop",
        "compare HEAD HEAD --filter mixed/short-call --corpus loop",
        "compare HEAD HEAD --python ./loop",
        "compare HEAD HEAD --out loop",
        "compare HEAD HEAD --html loop/a.html",
        "list --engines --config engines.toml",
        "report loop",
    ],
)
def test_a_loop_in_an_argument_is_an_error_with_no_traceback(repo, harness, words):
    repo.write({"engines.toml": f'engines = ["loop"]\n{CONFIG}'})
    repo.commit_engine()
    (repo.path / "loop").symlink_to("loop")
    result = harness(*words.split())
    assert (result.status, "loop" in result.err, "Traceback" in result.err) == (2, True, False), result.err
