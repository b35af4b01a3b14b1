"""Whether the code that a worker loaded is the project's own, and whether a change to it is noticed."""

import json
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distributions

from msgspec import structs

from harness.check.model import Sign
from harness.environments.environment import Environment
from harness.phrases import first_of
from harness.settings.config import Project
from harness.sides.changes import nothing_relevant_differs

_INSTALLED = "/site-packages/"


def judge_origins(environment: Environment, origins: list[str], project: Project) -> Iterator[Sign]:
    """Files outside the side are refused as they are reported. A published copy lies within it."""
    if not environment.plan.is_source:
        return
    for name in (*_published_python(environment, origins), *_published_npm(environment, origins)):
        yield Sign("wrong-code", f"It loaded a published `{name}`, and not the one in this repository.")
    if skipped := [
        file for file in _sources(environment, origins) if _is_skipped(file, environment, project)
    ]:
        yield Sign("paths", f"'paths' leaves out {first_of(skipped, 5)}.")


def _published_python(environment: Environment, origins: list[str]) -> Iterator[str]:
    tracked = environment.plan.files
    packages = {posixpath.dirname(file) for file in tracked if file.endswith("/__init__.py")}
    own = {posixpath.basename(folder) for folder in packages if posixpath.dirname(folder) not in packages}
    own |= {
        posixpath.basename(f) for f in tracked if posixpath.dirname(f) in ("", "src") and f.endswith(".py")
    }
    for site in {origin.partition(_INSTALLED)[0] + _INSTALLED for origin in origins if _INSTALLED in origin}:
        loaded = {origin.removeprefix(site).partition("/")[0] for origin in origins}
        for distribution in distributions(path=[site]):
            # What was built from this side's files is installed from a file.
            if "file:" not in (distribution.read_text("direct_url.json") or ""):
                yield from own & loaded & {file.parts[0] for file in distribution.files or ()}


def _published_npm(environment: Environment, origins: list[str]) -> Iterator[str]:
    for file in environment.plan.files:
        if posixpath.basename(file) == "package.json" and "node_modules/" not in file:
            with suppress(OSError, ValueError, LookupError, TypeError):
                name = json.loads((environment.tree / file).read_bytes())["name"]
                if any(f"/node_modules/{name}/" in origin for origin in origins):
                    yield name


def _sources(environment: Environment, origins: list[str]) -> list[str]:
    """The repository's files that were loaded where they lie, apart from the adapter."""
    plan = environment.plan
    loaded = {origin.removeprefix(f"{environment.tree}/") for origin in origins} & plan.files.keys()
    # With `name`, those are a bundled engine's files, and the project is installed.
    return [] if plan.recipe.name else sorted(loaded - {plan.path(plan.recipe.adapter or ".")})


def _is_skipped(file: str, environment: Environment, project: Project) -> bool:
    plan = environment.plan
    changed = structs.replace(plan, files=plan.files | {file: structs.replace(plan.files[file], blob="")})
    return nothing_relevant_differs(plan, changed, project)
