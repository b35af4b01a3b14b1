"""From a plan to its environment, which is built only if the cache does not hold it."""

import re
import shutil
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from harness.environments import cargo, cargo_reuse, data, dependencies, layouts, native, pyprojects, wheels
from harness.environments.accidents import build_failure
from harness.environments.environment import Environment, Link
from harness.environments.toolchain import compilers, find_interpreter, uv
from harness.environments.tracking import track
from harness.errors import HarnessError
from harness.sides import snapshot
from harness.sides.links import turn_inward
from harness.sides.plan import Plan
from harness.system import cache, children
from harness.system.progress import say
from harness.system.shell import shell_words

# Raise this when the same plan starts to give another environment.
_LAYOUT = 3
_FACTS = "facts.json"
_BUILT_BY = re.compile(r"(^|/)(pyproject\.toml|setup\.py)$")


class _Facts(Struct):
    packages: dict[str, str] = {}
    import_paths: list[str] = []
    libraries: list[str] = []
    link: Link | None = None


def build_environment(plan: Plan, python_request: str = "") -> Environment:
    """A side that does not build comes back with its `failure` set."""
    python = find_interpreter(python_request)
    recipe = plan.recipe
    compiles = plan.is_source or recipe.build or recipe.install or recipe.language
    toolchain = python, compilers() if compiles else None
    built_by = structs.replace(recipe, description="")
    # Which links lead into the checkout depends on where that is.
    origin = plan.origin if any(file.is_link for file in plan.files.values()) else None
    files = snapshot.identities(plan.files)
    if recipe.language:
        files |= native.supplied_files(recipe)
    key = cache.key_of(_LAYOUT, files, origin, plan.prefix, built_by, toolchain, data.describe(plan))
    side = structs.replace(plan.side, python=python.version if recipe.runs_on_python or plan.command else "")
    environment = Environment(plan=plan, side=side, folder=cache.root() / "environments" / key, python=python)

    def fill(folder: Path) -> None:
        if missing := missing_tools(plan):
            raise HarnessError(missing)
        say(f"Building {plan.side.label}")
        with cache.workshop(cache.key_of(_LAYOUT, plan.family, toolchain)) as workshop:
            (folder / _FACTS).write_bytes(msgspec.json.encode(_build(environment, workshop)))

    try:
        folder = cache.entry("environments", key, fill)
    except children.CommandFailed as error:
        return structs.replace(environment, failure=build_failure(plan.side, error))
    facts = msgspec.json.decode((folder / _FACTS).read_bytes(), type=_Facts)
    side.packages = facts.packages
    # Cargo may run again, and its config may have changed since the build.
    if not recipe.runs_on_python and any(n.endswith(cargo.MANIFEST) for n in plan.files):
        environment = _confined(environment)
    return structs.replace(
        environment, import_paths=facts.import_paths, libraries=facts.libraries, link=facts.link
    )


def missing_tools(plan: Plan) -> str:
    """Why this machine cannot build the plan, or nothing."""
    recipe = plan.recipe
    tools = [*native.tools(recipe), *["node"] * recipe.in_javascript, *recipe.tools]
    missing = " and ".join(f"`{tool}`" for tool in tools if not shutil.which(tool))
    return missing and f"{plan.side.label} needs {missing} on PATH. Install what is missing."


def _confined(environment: Environment) -> Environment:
    confinement = cargo.confining(environment.tree, environment.directory, environment.variables())
    return structs.replace(environment, confinement=confinement)


def _build(environment: Environment, workshop: Path) -> _Facts:
    plan, recipe, tree = environment.plan, environment.plan.recipe, environment.tree
    snapshot.export(plan.files, tree)
    turn_inward(plan.files, tree, plan.origin)
    if recipe.build or any(map(_BUILT_BY.search, plan.files)):
        track(tree, plan.files)
    cargo.unlink_output(tree)
    for name in recipe.data:
        data.share(plan.shared / name, environment.path(name))
    for setting, folder in (("dir", recipe.dir), ("install", recipe.install or ".")):
        if not environment.path(folder).is_dir():
            raise children.CommandFailed(f"'{setting}' names {folder}, which is not a folder of this side.")
    uv("venv", "--no-project", "--python", environment.python.path, environment.venv)
    facts = _Facts()
    if recipe.build:
        variables = _confined(environment).variables()
        with cargo_reuse.carried(tree, workshop / "cargo", variables):
            children.run(
                shell_words(recipe.build),
                cwd=environment.directory,
                env=variables,
                timeout=wheels.BUILD_TIMEOUT,
            )
        facts.packages |= cargo_reuse.locked_versions(tree)
    if recipe.language:
        facts.libraries, crates = native.build(environment, recipe, workshop)
        facts.packages |= crates
    else:
        _install(environment, workshop, facts)
    made = [*map(Path, facts.libraries[:1]), *environment.venv.glob("lib/**/*.so")]
    facts.link = layouts.keep_link(environment, workshop, made) if recipe.runs_on_python else None
    return facts


def _install(environment: Environment, workshop: Path, facts: _Facts) -> None:
    recipe, tree = environment.plan.recipe, environment.tree
    requirements = [name for name in recipe.requires if not name.startswith(".")]
    folders = [environment.path(name) for name in recipe.requires if name.startswith(".")]
    installed = environment.path(recipe.install or ".")
    if recipe.package:
        requirements.append(f"{recipe.package}=={recipe.version}" if recipe.version else recipe.package)
        if dependencies.lacks_wheel(environment.venv, requirements[-1]):
            say(
                f"{requirements[-1]} has no wheel for Python {environment.python.version}, and is compiled, "
                "which can take many minutes. An older --python may have one."
            )
    elif recipe.install or (recipe.install is None and recipe.runs_on_python):
        if pyprojects.is_package(installed):
            folders.append(installed)
        else:
            facts.import_paths.append(str(installed))
    output = environment.folder / "wheels"
    if folders:
        folders = pyprojects.with_local_dependencies(tree, folders)
        variables = environment.variables() | layouts.recording(workshop)
        built, crates = wheels.build_wheels(tree, folders, workshop, environment.python, variables, output)
        requirements += [f"{wheel.name.partition('-')[0]} @ {wheel.as_uri()}" for wheel in built]
        facts.packages |= crates
    if requirements:
        locked = dependencies.locked_versions(installed, tree)
        facts.packages |= dependencies.install(environment.venv, requirements, locked, workshop)
    shutil.rmtree(output, ignore_errors=True)
