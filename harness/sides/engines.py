"""The engines that can be named: the bundled ones, and those that harness.toml lists."""

from pathlib import Path

from msgspec import Struct
from packaging.utils import canonicalize_name

from harness.bundle import ENGINES
from harness.errors import HarnessError, suggestion
from harness.settings.config import Project, Recipe, check_recipe
from harness.settings.files import read_toml

RECIPE_NAME = "engine.toml"


class Engine(Struct, frozen=True):
    name: str
    folder: Path
    recipe: Recipe


def engine_folders(project: Project) -> dict[str, Path]:
    folders = [file.parent for file in sorted(ENGINES.glob(f"*/{RECIPE_NAME}"))]
    folders += [(project.folder / listed).resolve() for listed in project.config.engines]
    return {folder.name: folder for folder in folders}


def find_engine(name: str, project: Project) -> Engine:
    folders = engine_folders(project)
    if name not in folders:
        raise HarnessError(f"There is no engine '{name}'. {suggestion(name, folders)}")
    return read_engine(folders[name])


def read_engine(folder: Path) -> Engine:
    recipe = read_toml(folder / RECIPE_NAME, Recipe)
    try:
        check_recipe(recipe)
    except HarnessError as error:
        raise HarnessError(f"{folder / RECIPE_NAME}: {error}") from None
    return Engine(folder.name, folder, recipe)


def engine_of_package(package: str, project: Project) -> Engine | None:
    """The project's own engines come first, and then one that is named after the package."""
    folders = reversed(engine_folders(project).values())
    engines = map(read_engine, sorted(folders, key=lambda f: (f.parent == ENGINES, f.name != package)))
    return next(
        (e for e in engines if canonicalize_name(e.recipe.package) == canonicalize_name(package)), None
    )
