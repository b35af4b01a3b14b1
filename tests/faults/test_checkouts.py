"""However a checkout is laid out, a side has the files that git says it has."""

import shutil

import pytest

from harness.environments.pyprojects import with_local_dependencies
from harness.sides import snapshot


@pytest.fixture
def exported(tmp_path_factory):
    def export(files):
        folder = tmp_path_factory.mktemp("tree")
        snapshot.export(files, folder)
        found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".gitmodules")
        return {str(path.relative_to(folder)): path.read_text() for path in found}

    return export


@pytest.fixture
def nesting(repo, make_repo):
    """`repo` has a submodule that has another, both by relative URLs."""
    inner, outer = make_repo("inner"), make_repo("outer")
    inner.commit({"deep": "1"})
    outer.git("submodule", "add", "-q", "../inner", "in ner")
    outer.commit({})
    repo.git("submodule", "add", "-q", "../outer", "vendör")
    repo.commit({"top": "2"})
    return {"top": "2", "vendör/in ner/deep": "1"}


def test_a_sparse_checkout_lacks_only_what_was_deleted(repo, exported):
    repo.commit({"in/changed": "1", "in/deleted": "2", "out/absent": "3"})
    repo.git("sparse-checkout", "set", "in")
    repo.write({"in/changed": "4"})
    (repo.path / "in/deleted").unlink()
    assert exported(snapshot.of_worktree(repo.path)) == {"in/changed": "4", "out/absent": "3"}


def test_a_cache_in_the_checkout_is_no_part_of_it(repo, monkeypatch):
    repo.commit({"code": ""})
    repo.write({".cache/environments/key/file": "", "new": ""})
    monkeypatch.setenv("HARNESS_CACHE", str(repo.path / ".cache"))
    assert set(snapshot.of_worktree(repo.path)) == {"code", "new"}


def test_a_linked_worktree_whose_submodules_are_not_checked_out(repo, nesting, exported, tmp_path):
    linked = tmp_path / "linked tree"
    repo.git("worktree", "add", "-q", "--detach", str(linked))
    (linked / "top").write_text("3")
    assert exported(snapshot.of_commit(linked, "HEAD")) == nesting
    assert exported(snapshot.of_worktree(linked)) == nesting | {"top": "3"}


def test_a_fetched_submodule_is_mended_and_then_needs_no_remote(repo, nesting, exported, own_cache, tmp_path):
    shallow = tmp_path / "shallow"
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(shallow))
    assert exported(snapshot.of_commit(shallow, "HEAD")) == nesting
    for path in own_cache.glob("*/*/objects/*/*"):
        path.unlink()
        path.write_text("damaged")
    assert exported(snapshot.of_commit(shallow, "HEAD")) == nesting
    for remote in ("inner", "outer"):
        shutil.rmtree(tmp_path / remote)
    assert exported(snapshot.of_worktree(shallow)) == nesting


def test_local_dependencies_are_followed_within_the_tree(repo):
    sources = {
        "python": 'core = { path = "../core" }\noutside = { path = "../.." }\nMy_Util = { workspace = true }',
        "core": 'python = { path = "../python" }\nbase = [{ path = "../base", marker = "os_name != \'\'" }]',
    }
    repo.write({f"{name}/pyproject.toml": f"[tool.uv.sources]\n{text}" for name, text in sources.items()})
    repo.write({f"{name}/pyproject.toml": f'[project]\nname = "{name}"' for name in ("base", "my-util")})
    repo.write({"template/pyproject.toml": "{{ not toml }}"})
    found = with_local_dependencies(repo.path, [repo.path / "python"])
    assert [folder.name for folder in found] == ["python", "core", "my-util", "base"]


def test_a_workspaces_member_inherits_the_sources_that_it_needs(repo):
    sources = 'core = { workspace = true }\nbase = { path = "base" }\nunused = { workspace = true }'
    repo.write({"pyproject.toml": f"[tool.uv.workspace]\n[tool.uv.sources]\n{sources}"})
    for name, needs in {"tok": ["Core[fast]>=1", "base"], "core": [], "base": [], "unused": []}.items():
        repo.write({f"{name}/pyproject.toml": f'[project]\nname = "{name}"\ndependencies = {needs}'})
    found = with_local_dependencies(repo.path, [repo.path / "tok"])
    assert [folder.name for folder in found] == ["tok", "core", "base"]
