"""harness.toml, and the recipe that says how an engine is built and called."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, structs

from harness.errors import HarnessError
from harness.settings.files import read_toml
from harness.settings.quantities import duration, percentage

CONFIG_NAME = "harness.toml"
TABLES = ("engine", "command")
# A native adapter's language, by its suffix.
_LANGUAGES = {".rs": "Rust", ".c": "C", ".cc": "C++", ".cpp": "C++", ".cxx": "C++"}
_ALL = ("Rust", "C", "C++")
NATIVE_KEYS = {"crate": ("Rust",), "target": ("C", "C++"), "options": _ALL, "library": _ALL}

T = TypeVar("T")


class Build(Struct, kw_only=True, frozen=True):
    """How a side is made ready. Paths are relative to the folder of the file that holds them."""

    install: str | None = None  # a folder that is built as a wheel and installed
    requires: list[str] = []  # further Python requirements
    build: str = ""  # a shell command, run once
    dir: str = "."  # where commands run
    env: dict[str, str] = {}
    data: list[str] = []  # ignored files that both sides share from the checkout


class Recipe(Build, kw_only=True, frozen=True):
    """The `[engine]` table, or an engine folder's engine.toml."""

    description: str = ""
    name: str = ""  # take the adapter of this engine
    adapter: str = ""
    imports: list[str] = []  # further folders that the adapter imports from
    worker: str = ""  # a shell command that speaks the worker protocol
    package: str = ""
    version: str = ""
    tools: list[str] = []  # programs that the build needs on PATH
    crate: str = ""  # that a Rust adapter is built with
    target: str = ""  # the CMake targets that a C or C++ adapter is linked to
    options: list[str] = []  # further arguments for Cargo, or for configuring with CMake
    library: str = ""  # a shared library that `build` makes from the adapter

    @property
    def language(self) -> str:
        """Of a native adapter; otherwise empty."""
        return _LANGUAGES.get(Path(self.adapter).suffix, "")

    @property
    def in_javascript(self) -> bool:
        return self.adapter.endswith((".js", ".mjs", ".cjs"))

    @property
    def runs_on_python(self) -> bool:
        """Whether its cases are run by the Python worker."""
        return bool(self.adapter) and not self.in_javascript


class Command(Build, kw_only=True, frozen=True):
    """The `[command]` table: a project's own benchmarks."""

    run: str  # a shell command, run in every round
    tool: str = ""  # the benchmark tool that it starts
    results: str = ""  # a file, glob or Criterion folder that is read instead of the output

    @property
    def recipe(self) -> Recipe:
        """Its sides are built as an engine's are, and have no adapter."""
        return Recipe(**{name: getattr(self, name) for name in Build.__struct_fields__})


class Config(Struct, kw_only=True, frozen=True):
    paths: list[str] = []
    suites: list[str] = []
    engines: list[str] = []  # folders that hold an engine.toml
    budget: str | int | float = ""
    python: str = ""
    engine: Recipe | None = None
    command: Command | None = None
    thresholds: dict[str, str] = {}

    @property
    def table(self) -> Recipe | Command | None:
        return self.engine or self.command

    def tables(self) -> dict[str, Recipe | Command]:
        return {name: table for name in TABLES if (table := getattr(self, name))}

    def with_tables(self, tables: Mapping[str, Recipe | Command]) -> "Config":
        return structs.replace(self, **{name: tables.get(name) for name in TABLES})


class Project(Struct, frozen=True):
    """Where the command runs."""

    config: Config
    folder: Path  # what the config's paths are relative to
    file: Path | None
    repository: Path | None
    named: bool = False  # by --config
    locate: Callable[[Path], Path] = Path  # where to read a file of the checkout, as these settings know it
    # What a comparison of two revisions adds:
    revisions: tuple["Project", ...] = ()  # the project as base and as head have it
    # By table, and then by a side's label, where the config's does not serve both:
    differing: dict[str, dict[str, Recipe | Command]] = {}
    accepted: tuple[str, ...] = ()  # globs of cases
    notes: tuple[str, ...] = ()

    @property
    def own_tables(self) -> dict[str, Recipe | Command]:
        """What takes the place of `config.table`, by a side's label."""
        return self.differing.get(next(iter(self.config.tables()), ""), {})

    def only(self, table: str) -> "Project":
        return structs.replace(self, config=self.config.with_tables({table: self.config.tables()[table]}))

    def held(self, setting: Callable[["Project"], T]) -> list[T]:
        """Each value of a setting that must be met: the checkout's, after the revisions' if they differ."""
        values = [setting(revision) for revision in self.revisions]
        return [*(values if values and values[0] != values[1] else ()), setting(self)]


def repository_around(folder: Path) -> Path | None:
    return next((outer for outer in (folder, *folder.parents) if (outer / ".git").exists()), None)


def config_places() -> list[Path]:
    """From the working directory up to the top of the checkout."""
    here = Path.cwd().resolve()
    lineage = [here, *here.parents]
    return [folder / CONFIG_NAME for folder in lineage[: lineage.index(repository_around(here) or here) + 1]]


def find_project(config_file: Path | None = None) -> Project:
    places = config_places()
    top = places[-1].parent
    repository = repository_around(top)
    if config_file is not None:
        return Project(read_config(config_file), top, spelt_out(config_file), repository, named=True)
    for file in places:
        if os.path.lexists(file):
            return Project(read_config(file), file.parent, file, repository)
    return Project(Config(), top, None, repository)


def spelt_out(path: Path) -> Path:
    """An absolute path that keeps its last link, which may lead elsewhere in another revision."""
    return Path(os.path.realpath(path.parent), path.name)


def read_config(file: Path) -> Config:
    config = read_toml(file, Config)
    try:
        if config.engine:
            check_recipe(config.engine)
        if config.budget != "":
            duration(str(config.budget))
        for threshold in config.thresholds.values():
            percentage(threshold)
    except HarnessError as error:
        raise HarnessError(f"{file}: {error}") from None
    return config


def check_recipe(recipe: Recipe) -> None:
    if sum(map(bool, (recipe.adapter, recipe.name, recipe.worker))) != 1:
        raise HarnessError("an engine needs exactly one of 'adapter', 'name' and 'worker'. Set one.")
    for key, languages in NATIVE_KEYS.items():
        if getattr(recipe, key) and not recipe.name and recipe.language not in languages:
            raise HarnessError(f"'{key}' is for an adapter in {' or '.join(languages)}. Remove it.")
    if recipe.language and (recipe.install or recipe.requires or recipe.imports):
        raise HarnessError("'install', 'requires' and 'imports' are for a Python adapter. Remove them.")
    if recipe.library and (not recipe.build or recipe.crate or recipe.target or recipe.options):
        raise HarnessError(
            "'library' is made by 'build' alone. Set that, and no 'crate', 'target' or 'options'."
        )
