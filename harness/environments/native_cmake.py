"""A C or C++ adapter is built as one more target of the side's own CMake project."""

import os
import re
import shutil
from functools import partial
from pathlib import Path

from harness.environments.environment import Environment
from harness.environments.wheels import BUILD_TIMEOUT
from harness.settings.config import Recipe
from harness.system import children
from harness.system.cache import key_of

TOOLS = ["cmake"]
FOLDER = "include"
_TARGET = "harness_adapter"
_LISTS = "CMakeLists.txt"
_CONFIGURES = re.compile(r"(CMakeLists\.txt|\.cmake|\.in)$")
_INCLUDABLE = re.compile(r"(\.(h|hh|hpp|hxx|inc|inl|ipp|def)|(^|/)[^./]+)$")
_SHARED = re.compile(r"\.(so(\.\d+)*|dylib)$")
_GAVE_UP = 1, 2  # the status of CMake or Ninja, and of Make


def connect(environment: Environment, recipe: Recipe, supplied: Path) -> Path:
    """Returns the folder of the project. Without a target, the adapter is a project by itself."""
    if not recipe.target:
        (supplied / _LISTS).write_text("cmake_minimum_required(VERSION 3.19)\nproject(adapter C CXX)\n")
        return supplied
    if not (environment.directory / _LISTS).is_file():
        raise children.CommandFailed(
            f"There is no {_LISTS} in '{recipe.dir}'. Set 'dir' to its folder, or use 'build' and 'library'."
        )
    return environment.directory


def build(
    environment: Environment, recipe: Recipe, project: Path, workshop: Path
) -> tuple[Path, dict[str, str]]:
    plan, source, output = environment.plan, workshop / "source", workshop / "cmake"
    # Times and dependency files miss a file that is no longer generated, and a header that hides another.
    files = {name: file.blob for name, file in plan.files.items() if _CONFIGURES.search(name)}
    layout = key_of(files, sorted(filter(_INCLUDABLE.search, plan.files)), recipe)
    finished = output / f"finished-{layout}"
    if not finished.exists():
        shutil.rmtree(output, ignore_errors=True)
    finished.unlink(missing_ok=True)
    (output / "CMakeCache.txt").unlink(missing_ok=True)
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_POSITION_INDEPENDENT_CODE": "ON",
        "CMAKE_PROJECT_INCLUDE": source / ".harness-native" / "harness.cmake",
        "HARNESS_ADAPTER": source / plan.path(recipe.adapter),
        "HARNESS_DIRECTORY": source / plan.path(recipe.dir),
        "HARNESS_TARGETS": ";".join(recipe.target.split()),
    }
    defined = [f"-D{name}={value}" for name, value in settings.items()]
    variables = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1)} | environment.variables()
    run = partial(children.run, cwd=project, env=variables, timeout=BUILD_TIMEOUT)
    try:
        run(["cmake", "-S", project, "-B", output, *defined, *recipe.options])
        run(["cmake", "--build", output, "--config", "Release", "--target", _TARGET])
    except children.CommandFailed as error:
        # A compile error leaves the other objects whole. A build that was killed may not.
        if output.is_dir() and error.status in _GAVE_UP:
            finished.touch()
        raise
    finished.touch()
    for path in [*shared_libraries(output), *shared_libraries(source)]:
        copy = environment.libraries_folder / path.relative_to(workshop)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    return environment.libraries_folder / output.name / f"{_TARGET}.so", {}


def shared_libraries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if _SHARED.search(path.name) and path.is_file())
