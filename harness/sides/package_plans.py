"""The plan of a side that is a package: a release, a wheel, or another repository."""

from collections.abc import Collection
from pathlib import Path

from msgspec import structs

from harness.errors import HarnessError
from harness.runs.model import Side
from harness.settings.config import CONFIG_NAME, Project, Recipe, read_config
from harness.sides import snapshot
from harness.sides.borrowing import is_neighbour
from harness.sides.engines import engine_of_package, find_engine
from harness.sides.git import subject
from harness.sides.packages import find_package, kept_wheel, package_in
from harness.sides.plan import Plan
from harness.sides.remotes import fetched
from harness.sides.snapshot import Snapshot
from harness.sides.tree_plans import of_engine, of_tree
from harness.sides.words import Release, Remote, WheelFile
from harness.system import children
from harness.system.redaction import public_url

# Where another repository's files are put beside an adapter.
_SOURCE = ".harness-source"


def _with_adapter(label: str, package: str, project: Project) -> Plan:
    """A package's side, which as yet installs no version of it."""
    own = project.config.engine
    engine = engine_of_package(package, project)
    if engine is None and own and own.name:
        engine = find_engine(own.name, project)
    if engine is not None:
        plan = of_engine(Side(label=label, kind="package", engine=engine.name), engine)
    elif own and own.adapter:
        adapter = project.folder / own.adapter
        if not adapter.is_file():
            raise HarnessError(f"The adapter {adapter} does not exist. Correct it in {project.file}.")
        beside = (path for path in adapter.parent.iterdir() if is_neighbour(path.name, own))
        plan = Plan(
            side=Side(label=label, kind="package"),
            family=package,
            files={path.name: snapshot.of_file(path) for path in beside},
            prefix=".",
            recipe=Recipe(adapter=adapter.name, env=own.env, requires=own.requires),
            origin=adapter.parent,
            shared=project.folder,
        )
    else:
        raise HarnessError(
            f"No engine has an adapter for the package '{package}'. `harness list --engines` shows "
            f"those that do; for another, set [engine] adapter in {CONFIG_NAME}."
        )
    return structs.replace(plan, recipe=structs.replace(plan.recipe, package="", version="", install=""))


def of_release(release: Release, project: Project) -> Plan:
    plan = _with_adapter(release.label, release.package, project)
    if plan.recipe.language in ("C", "C++"):
        raise HarnessError(
            f"'{release.label}': C and C++ have no registry of releases. Name a git tag instead."
        )
    recipe = structs.replace(plan.recipe, package=release.package, version=release.version)
    return structs.replace(plan, recipe=recipe)


def _for_python(label: str, package: str, modules: Collection[str], project: Project) -> Plan:
    """Less the adapter's neighbours that would be imported instead of the package's own `modules`."""
    plan = _with_adapter(label, package, project)
    if not (plan.recipe.worker or plan.recipe.adapter.endswith(".py")):
        raise HarnessError(
            f"'{label}' is a Python package, and the adapter {plan.recipe.adapter} is not in Python. "
            "Give a revision instead."
        )
    hiding = {f"{module}.py" for module in modules} - {plan.recipe.adapter}
    return structs.replace(plan, files={name: f for name, f in plan.files.items() if name not in hiding})


def of_wheel(wheel: WheelFile, project: Project) -> Plan:
    copy, modules = kept_wheel(wheel.path)
    plan = _for_python(wheel.label, wheel.package, modules, project)
    requires = [*plan.recipe.requires, f"{wheel.package} @ {copy.as_uri()}"]
    return structs.replace(plan, recipe=structs.replace(plan.recipe, requires=requires))


def of_remote(remote: Remote, project: Project) -> Plan:
    """A copy of this project is built as its revisions are. Any other is a package, as a release is."""
    repository, commit = fetched(remote)
    files = snapshot.of_commit(repository, commit)
    side = Side(label=remote.label, kind="revision", commit=commit, subject=subject(repository, commit))

    def named(tree: Snapshot) -> tuple[str, str]:
        if remote.subdirectory:
            return package_in(tree, remote.subdirectory), remote.subdirectory
        return find_package(tree, lambda name: engine_of_package(name, project))

    package, folder = named(files)
    if remote.subdirectory and not package:
        raise HarnessError(f"'{remote.label}' has no Python package in {folder}. Correct #subdirectory=.")
    own, checkout = project.config.table, project.repository
    if own and checkout and package in ("", named(snapshot.of_worktree(checkout))[0]):
        return of_tree(side, files, own, checkout, project)
    side.kind = "package"
    if CONFIG_NAME in files and not (package and engine_of_package(package, project)):
        place = children.scratch() / commit
        snapshot.export({CONFIG_NAME: files[CONFIG_NAME]}, place)
        if table := read_config(place / CONFIG_NAME).table:
            plan = of_tree(side, files, table, place, structs.replace(project, folder=place))
            return structs.replace(plan, family=package or public_url(remote.url), origin=repository)
    if not package:
        raise HarnessError(
            f"'{remote.label}' has neither a {CONFIG_NAME} nor one Python package. Add "
            "#subdirectory=FOLDER to name the package, or run this in a checkout of that project."
        )
    plan = _for_python(remote.label, package, [Path(name).stem for name in files], project)
    return structs.replace(
        plan,
        side=structs.replace(side, engine=plan.side.engine),
        files=plan.files | snapshot.nested(plan.path(_SOURCE), files),
        recipe=structs.replace(plan.recipe, install=f"{_SOURCE}/{folder}"),
    )
