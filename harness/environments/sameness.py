"""Whether two built sides are the same to whatever would be measured on them. In doubt, they are not."""

import filecmp
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from harness.environments.environment import Environment
from harness.sides import snapshot

# Of an installed package's metadata, only this changes what runs. The rest says when and where it was built.
_UNUSED = re.compile(r"(^|/)(__pycache__|[^/]*\.dist-info(?!/entry_points\.txt))/")
# No tool reads such a file unless it is told to.
_ASIDE = (
    r"\.(md|mdx|rst|adoc|sh)$|(^|/)(\.github/|(LICENSE[^/]*|[^/]*Dockerfile[^/]*|Cross\.toml"
    r"|\.(gitignore|dockerignore|editorconfig|pre-commit-config\.yaml))$)"
)
_TESTS = r"(^|/)(test_[^/]*|[^/]*_test|conftest)\.py$"
_BUILT_FROM = (
    r"\.(rs|c|cc|cpp|cxx|h|hh|hpp)$|(^|/)(Cargo\.(toml|lock)|CMakeLists\.txt|pyproject\.toml|uv\.lock)$"
)
_LARGEST_SCRIPT = 300_000


def build_the_same(base: Environment, head: Environment) -> bool:
    old, new = ((side.plan.recipe, side.plan.command, side.python) for side in (base, head))
    if base.failure or head.failure or old != new:
        return False
    if not all(
        _equal(base.folder / name, head.folder / name) for name in {*_products(base), *_products(head)}
    ):
        return False
    changed = snapshot.differing(base.plan.files, head.plan.files)
    return all(_out_of_reach(side).issuperset(side.plan.files.keys() & changed) for side in (base, head))


def _products(side: Environment) -> Iterator[Path]:
    for path in (*map(Path, side.libraries), *(side.venv / "lib").rglob("*")):
        name = path.relative_to(side.folder)
        if not (_UNUSED.search(name.as_posix()) or path.is_dir()):
            yield name


def _equal(old: Path, new: Path) -> bool:
    return old.exists() and new.exists() and filecmp.cmp(old, new, shallow=False)


def _out_of_reach(side: Environment) -> set[str]:
    """The files of the tree that can matter only through the products."""
    recipe, files = side.plan.recipe, side.plan.files
    # Otherwise a program that we know nothing of builds or runs in the tree.
    known = recipe.runs_on_python and not recipe.build
    installed = known and not side.import_paths and recipe.install != ""
    # A built-in adapter reads nothing from the tree, and an installed package cannot count on finding it.
    if installed and side.plan.built_in_adapter and not (recipe.data or recipe.env):
        return set(files)
    kinds = re.compile("|".join([_ASIDE, *[_TESTS] * known, *[_BUILT_FROM] * installed]))
    adapter = recipe.adapter and side.plan.path(recipe.adapter)
    unnamed = {name for name in files if kinds.search(name) and not _is_given(side, name)} - {adapter}
    reached = {name for name in files.keys() - unnamed if not installed or _is_script(side, name)}
    text = os.fsencode(f"{recipe} {side.plan.command}") + _text_of(side, reached)
    while reached := {name for name in unnamed if _is_named(PurePosixPath(name), text)}:
        unnamed -= reached
        text = _text_of(side, reached)
    return unnamed


def _is_given(side: Environment, name: str) -> bool:
    """As `data`, or as a link, which may stand for a file of any kind."""
    data = map(side.path, side.plan.recipe.data)
    return side.plan.files[name].is_link or any(map((side.tree / name).is_relative_to, data))


def _is_script(side: Environment, name: str) -> bool:
    """Beside an installed package, only the adapter and what it imports run from the tree."""
    recipe = side.plan.recipe
    folders = [side.path(recipe.adapter).parent, *map(side.path, recipe.imports)]
    return side.plan.files[name].is_link or any(map((side.tree / name).is_relative_to, folders))


def _text_of(side: Environment, names: set[str]) -> bytes:
    def text(path: Path) -> bytes:
        if path.is_symlink():
            return os.fsencode(path.readlink()) + b"/"
        return path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST_SCRIPT else b""

    return b"\n".join(text(side.tree / name) for name in names)


def _is_named(file: PurePosixPath, text: bytes) -> bool:
    """By itself, as a module, by its folder or by its kind."""
    folder = file.parent.name
    names = [file.name.removesuffix(".py"), f"*{file.suffix}" * bool(file.suffix)]
    names += [f"{folder}/", f'"{folder}"', f"'{folder}'", f"cd {folder}"] * bool(folder)
    return any(os.fsencode(name) in text for name in names if name)
