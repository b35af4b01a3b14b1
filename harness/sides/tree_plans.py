"""The plan of a side whose files are an engine's folder, or a revision's."""

import os
import posixpath
from pathlib import Path

from msgspec import structs

from harness.bundle import ENGINES
from harness.errors import HarnessError
from harness.runs.model import Side
from harness.settings.config import CONFIG_NAME, Command, Project, Recipe
from harness.sides import snapshot
from harness.sides.engines import Engine, find_engine
from harness.sides.git import subject
from harness.sides.plan import Plan
from harness.sides.snapshot import Snapshot
from harness.sides.words import Revision, Worktree, repository_of

# Where a named engine's adapter is put in a revision's tree.
_GUEST = ".harness-engine"


def of_engine(side: Side, engine: Engine) -> Plan:
    # A recipe may reach into a neighbour, as `compiled` does into `reference`.
    recipe = engine.recipe
    reached = [recipe.install or ".", posixpath.dirname(recipe.adapter), ".", *recipe.imports]
    reached += [name for name in recipe.requires if name.startswith(".")]
    folders = {(engine.folder / path).resolve() for path in reached}
    root = Path(os.path.commonpath(list(folders)))
    prefix = engine.folder.relative_to(root).as_posix()
    # Only those folders, so that an edit to another engine rebuilds nothing here.
    files = {
        (folder / name).relative_to(root).as_posix(): file
        for folder in folders
        for name, file in snapshot.of_folder(folder).items()
    }
    return Plan(
        side=side,
        family=engine.name,
        files=files,
        prefix=prefix,
        recipe=recipe,
        origin=root,
        shared=engine.folder,
    )


def of_source(source: Revision | Worktree, project: Project) -> Plan:
    repository = repository_of(project, source.label)
    table = project.own_tables.get(source.label, project.config.table)
    if table is None:
        raise HarnessError(
            f"There is no {CONFIG_NAME} with an [engine] or a [command] table, so '{source.label}' "
            "cannot be built. Run `harness init`."
        )
    if isinstance(source, Revision):
        files = snapshot.of_commit(repository, source.commit)
        about = subject(repository, source.commit)
        side = Side(label=source.label, kind="revision", commit=source.commit, subject=about)
    else:
        files, side = snapshot.of_worktree(repository), Side(label=source.label, kind="worktree")
    return of_tree(side, files, table, repository, project)


def of_tree(side: Side, files: Snapshot, table: Recipe | Command, repository: Path, project: Project) -> Plan:
    prefix = project.folder.relative_to(repository).as_posix()
    command, recipe = (table, table.recipe) if isinstance(table, Command) else (None, table)
    recipe = structs.replace(recipe, package="", version="")
    built_in = False
    if recipe.name:
        engine = find_engine(recipe.name, project)
        guest, built_in = of_engine(side, engine), engine.folder.is_relative_to(ENGINES)
        if not guest.recipe.adapter:
            raise HarnessError(f"The engine '{recipe.name}' has no adapter to lend. Set 'worker' instead.")
        side.engine = recipe.name
        files |= snapshot.nested(posixpath.normpath(f"{prefix}/{_GUEST}"), guest.files)
        recipe = structs.replace(
            recipe,
            adapter=f"{_GUEST}/{guest.path(guest.recipe.adapter)}",
            imports=[f"{_GUEST}/{guest.path(folder)}" for folder in guest.recipe.imports],
            env=guest.recipe.env | recipe.env,
            requires=guest.recipe.requires + recipe.requires,
            crate=recipe.crate or guest.recipe.crate,
        )
    family = str(project.folder)
    return Plan(
        side=side,
        family=family,
        files=files,
        prefix=prefix,
        recipe=recipe,
        command=command,
        origin=repository,
        shared=project.folder,
        built_in_adapter=built_in,
    )
