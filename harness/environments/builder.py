"""From a plan to its environment, which is built only if the cache does not hold it."""

import shutil
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from harness.environments import cargo, dependencies, pyprojects, wheels
from harness.environments.accidents import build_failure
from harness.environments.environment import Environment
from harness.environments.toolchain import compilers, find_interpreter, uv
from harness.errors import HarnessError
from harness.settings.config import Recipe
from harness.sides import snapshot
from harness.sides.plans import Plan
from harness.system import cache, children
from harness.system.progress import say
from harness.system.shell import shell_words

# Raise this when the same plan starts to give another environment.
_LAYOUT = 1
_FACTS = "facts.json"


class _Facts(Struct):
    packages: dict[str, str] = {}
    import_paths: list[str] = []


def build_environment(plan: Plan, python_request: str = "") -> Environment:
    """A side that does not build comes back with its `failure` set."""
    python = find_interpreter(python_request)
    recipe = plan.recipe
    compiles = plan.is_source or recipe.build or recipe.install
    toolchain = python, compilers() if compiles else None
    # How benchmarks are run does not change what is built.
    built_by = structs.replace(recipe, **{"description" if isinstance(recipe, Recipe) else "run": ""})
    key = cache.key_of(
        _LAYOUT, snapshot.identities(plan.files), plan.prefix, built_by, toolchain, _data(plan)
    )
    own_worker = isinstance(recipe, Recipe) and recipe.worker
    side = structs.replace(plan.side, python="" if own_worker else python.version)
    environment = Environment(plan=plan, side=side, folder=cache.root() / "environments" / key, python=python)

    def fill(folder: Path) -> None:
        if missing := missing_tools(plan):
            raise HarnessError(missing)
        say(f"Building {plan.side.label}")
        with cache.workshop(cache.key_of(plan.family, toolchain)) as workshop:
            (folder / _FACTS).write_bytes(msgspec.json.encode(_build(environment, workshop)))

    try:
        folder = cache.entry("environments", key, fill)
    except children.CommandFailed as error:
        return structs.replace(environment, failure=build_failure(plan.side, error))
    facts = msgspec.json.decode((folder / _FACTS).read_bytes(), type=_Facts)
    side.packages = facts.packages
    return structs.replace(environment, import_paths=facts.import_paths)


def missing_tools(plan: Plan) -> str:
    """Why this machine cannot build the plan, or nothing."""
    tools = plan.recipe.tools if isinstance(plan.recipe, Recipe) else ()
    missing = " and ".join(f"`{tool}`" for tool in tools if not shutil.which(tool))
    return missing and f"{plan.side.label} needs {missing} on PATH. Install what is missing."


def _data(plan: Plan) -> list[object]:
    """A build may embed its data, so the data's content is part of the key."""
    described: list[object] = []
    for name in plan.recipe.data:
        path = plan.shared / name
        if not path.exists():
            raise HarnessError(f"'data' names {path}, which does not exist. Fetch it first, or correct it.")
        files = sorted(file for file in (path, *path.rglob("*")) if file.is_file())
        described += [path, [(str(file), cache.file_hash(file)) for file in files]]
    return described


def _share(source: Path, target: Path) -> None:
    """Copy each file that the revision lacks: through a link, a side could write to the checkout."""
    if source.is_dir():
        for child in source.iterdir():
            _share(child, target / child.name)
    elif not target.is_symlink() and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)


def _build(environment: Environment, workshop: Path) -> _Facts:
    plan, recipe, tree = environment.plan, environment.plan.recipe, environment.tree
    snapshot.export(plan.files, tree)
    for name in recipe.data:
        _share(plan.shared / name, environment.path(name))
    for setting, folder in (("dir", recipe.dir), ("install", recipe.install or ".")):
        if not environment.path(folder).is_dir():
            raise children.CommandFailed(f"'{setting}' names {folder}, which is not a folder of this side.")
    uv("venv", "--no-project", "--python", environment.python.path, environment.venv)
    facts = _Facts()
    if recipe.build:
        with cargo.carried(tree, workshop / "cargo", output=True):
            children.run(
                shell_words(recipe.build),
                cwd=environment.directory,
                env=environment.variables(),
                timeout=wheels.BUILD_TIMEOUT,
            )
        facts.packages |= cargo.locked_versions(tree)
    _install(environment, workshop, facts)
    return facts


def _install(environment: Environment, workshop: Path, facts: _Facts) -> None:
    recipe, tree = environment.plan.recipe, environment.tree
    requirements = [name for name in recipe.requires if not name.startswith(".")]
    folders = [environment.path(name) for name in recipe.requires if name.startswith(".")]
    installed = environment.path(recipe.install or ".")
    if isinstance(recipe, Recipe) and recipe.package:
        requirements.append(f"{recipe.package}=={recipe.version}" if recipe.version else recipe.package)
        if dependencies.lacks_wheel(environment.venv, requirements[-1]):
            say(
                f"{requirements[-1]} has no wheel for Python {environment.python.version}, and is compiled, "
                "which can take many minutes. An older --python may have one."
            )
    elif recipe.install or (recipe.install is None and isinstance(recipe, Recipe) and recipe.adapter):
        if pyprojects.is_package(installed):
            folders.append(installed)
        else:
            facts.import_paths.append(str(installed))
    output = environment.folder / "wheels"
    if folders:
        folders = pyprojects.with_local_dependencies(tree, folders)
        variables = environment.variables()
        built, crates = wheels.build_wheels(tree, folders, workshop, environment.python, variables, output)
        requirements += [f"{wheel.name.partition('-')[0]} @ {wheel.as_uri()}" for wheel in built]
        facts.packages |= crates
    if requirements:
        locked = dependencies.locked_versions(installed, tree)
        facts.packages |= dependencies.install(environment.venv, requirements, locked, workshop)
    shutil.rmtree(output, ignore_errors=True)
