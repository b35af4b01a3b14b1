import pytest

from harness.environments.builder import build_environment
from harness.settings.config import find_project
from harness.sides.plans import make_plans
from harness.sides.words import Worktree


@pytest.fixture
def build(repo, tmp_path, monkeypatch):
    """Commits the files to `repo`, and builds it in a cache that the test has to itself."""
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(repo.path)

    def build(files):
        repo.commit(files)
        environment = build_environment(*make_plans([Worktree()], find_project()))
        assert not environment.failure, environment.failure
        return environment

    return build
