"""The files that `results` names."""

from contextlib import AbstractContextManager
from pathlib import Path

from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.system import cache


class ResultFiles:
    def __init__(self, environment: Environment, pattern: str) -> None:
        self._tree = environment.tree.resolve()
        self._setting = pattern
        self._pattern = environment.plan.path(pattern)
        if self._pattern == "." or self._pattern.startswith(("/", "../")) or self._pattern == "..":
            raise self._outside()

    def locked(self) -> AbstractContextManager[Path]:
        """Another harness may be running the same cached side."""
        return cache.locked("builds", cache.key_of("results", str(self._tree)))

    def found(self) -> list[Path]:
        paths = sorted(self._tree.glob(self._pattern))
        if not all(path.resolve().is_relative_to(self._tree) for path in paths):
            raise self._outside()
        return paths

    def clear(self) -> None:
        """What an earlier run left must never pass for this run's results."""
        for path in self.found():
            for file in list(path.rglob("benchmark.json")) if path.is_dir() else [path]:
                file.unlink()

    def _outside(self) -> HarnessError:
        return HarnessError(
            f"'results' names {self._setting}, which is not inside the project. Each side runs in a copy of "
            "its own, so give a path relative to harness.toml, such as out.json."
        )
