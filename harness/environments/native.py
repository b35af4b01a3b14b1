"""Building an adapter in Rust, C or C++ into the shared library that the worker loads."""

import os
import shutil
from pathlib import Path

from harness.environments import native_cargo, native_cmake
from harness.environments.environment import NATIVE, Environment
from harness.environments.wheels import refresh
from harness.settings.config import Recipe
from harness.system import children
from harness.system.cache import file_hash

_BUILDERS = {"Rust": native_cargo, "C": native_cmake, "C++": native_cmake}


def tools(recipe: Recipe) -> list[str]:
    language = recipe.language
    return _BUILDERS[language].TOOLS if language and not recipe.library else []


def supplied_files(recipe: Recipe) -> dict[str, str]:
    """What the harness compiles into the library is part of an environment's key."""
    folder = NATIVE / _BUILDERS[recipe.language].FOLDER
    return {f"/{file.relative_to(folder)}": file_hash(file) for file in folder.rglob("*.*")}


def build(environment: Environment, recipe: Recipe, workshop: Path) -> tuple[list[str], dict[str, str]]:
    """Returns the side's shared libraries, the adapter's first, and the versions of its crates.

    Every revision is built at the same path, so the same source gives the same library.
    """
    versions: dict[str, str] = {}
    if recipe.library:
        library = environment.path(recipe.library)
        if not library.is_file():
            raise children.CommandFailed(f"'library' names {recipe.library}, which 'build' did not make.")
    else:
        builder = _BUILDERS[recipe.language]
        supplied = environment.tree / ".harness-native"
        shutil.copytree(NATIVE / builder.FOLDER, supplied, dirs_exist_ok=True)
        project = builder.connect(environment, recipe, supplied)
        refresh(environment.tree, workshop / "source")
        project = workshop / "source" / project.relative_to(environment.tree)
        library, versions = builder.build(environment, recipe, project, workshop)
    return list(map(str, _with_others(library, environment, recipe))), versions


def _with_others(library: Path, environment: Environment, recipe: Recipe) -> list[Path]:
    """Those that were built. One that was committed may be for another system, unless `library` names it."""
    committed = {Path(name).name for name in environment.plan.files}
    content = library.read_bytes()
    found = native_cmake.shared_libraries(
        environment.tree if recipe.library else environment.libraries_folder
    )
    others = (path for path in found if path.name not in committed or os.fsencode(path.name) in content)
    return list(dict.fromkeys([library, *others]))
