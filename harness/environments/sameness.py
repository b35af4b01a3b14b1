"""Whether two built sides are the same to the cases that would run on them. In doubt, they are not."""

import filecmp
import os
import re
from collections.abc import Iterator
from pathlib import Path

from harness.environments.environment import Environment

# Of an installed package's metadata, only this changes what runs. The rest says when and where it was built.
_UNUSED = re.compile(r"(^|/)(\.git|__pycache__|[^/]*\.dist-info(?!/entry_points\.txt))/")
_PROSE = re.compile(r"\.(md|mdx|rst|adoc)$|(^|/)(LICENSE[^/]*$|\.gitignore$|\.github/)")
_TESTS = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|conftest)\.py$")
_BUILT_FROM = re.compile(
    r"\.(rs|c|cc|cpp|cxx|h|hh|hpp)$|(^|/)(Cargo\.(toml|lock)|CMakeLists\.txt|pyproject\.toml|uv\.lock)$"
)


def build_the_same(base: Environment, head: Environment) -> bool:
    recipe = base.plan.recipe
    # Nothing tells what a worker of its own, or a project's benchmarks, would read.
    if base.failure or head.failure or recipe != head.plan.recipe or not recipe.runs_on_python:
        return False
    if base.python != head.python or any(_differing(base.venv / "lib", head.venv / "lib")):
        return False
    libraries = [[Path(path).relative_to(side.folder) for path in side.libraries] for side in (base, head)]
    if libraries[0] != libraries[1] or not all(
        _equal(base.folder / p, head.folder / p) for p in libraries[0]
    ):
        return False
    return not any(_may_be_read(name, base, head) for name in _differing(base.tree, head.tree))


def _may_be_read(name: str, *sides: Environment) -> bool:
    """A file of the tree, by a worker that runs there."""
    side = sides[0]
    recipe = side.plan.recipe
    adapter, imported = side.plan.path(recipe.adapter), any(each.import_paths for each in sides)
    # A built-in adapter reads nothing from the tree, and an installed package cannot count on finding it.
    if side.plan.built_in_adapter and not (imported or recipe.build or recipe.data or recipe.env):
        return False
    installed = side.libraries or not (imported or recipe.build or recipe.install == "")
    if name == adapter or not (
        _PROSE.search(name) or _TESTS.search(name) or (installed and _BUILT_FROM.search(name))
    ):
        return True
    named = re.compile(rb"\b%s\b" % re.escape(os.fsencode(Path(name).name.removesuffix(".py"))))
    return any(named.search(script.read_bytes()) for script in _scripts(side, adapter))


def _scripts(side: Environment, adapter: str) -> Iterator[Path]:
    """The code that runs from the tree, and so may name one of its files."""
    yield side.tree / adapter
    for folder in ((side.tree / adapter).parent, *map(Path, side.import_paths)):
        yield from (path for path in folder.rglob("*.py") if path.is_file())


def _differing(old: Path, new: Path) -> Iterator[str]:
    return (name for name in sorted({*_files(old), *_files(new)}) if not _equal(old / name, new / name))


def _files(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not _UNUSED.search(name) and (path.is_symlink() or not path.is_dir()):
            yield name


def _equal(old: Path, new: Path) -> bool:
    try:
        if old.lstat().st_mode != new.lstat().st_mode:
            return False
        return old.readlink() == new.readlink() if old.is_symlink() else filecmp.cmp(old, new, shallow=False)
    except OSError:
        return False
