"""Python projects: a known engine, one with pytest-benchmark tests, or one that needs an adapter."""

import re
import shlex
from collections.abc import Iterator
from functools import partial
from typing import Any

from harness.init.adapters import adapter_file, adapter_path
from harness.init.proposal import Proposal
from harness.init.sources import Place, Sources, setting
from harness.own.tools import PYTEST_FLAGS
from harness.settings.config import Project
from harness.sides.engines import engine_of_package

_USES_FIXTURE = r"^\s*def \w+\([^)]*\bbenchmark\s*[,:)]"
_TEST_GROUP = re.compile(r"test(s|ing)?|bench(marks?)?")


def packages(sources: Sources, project: Project) -> Iterator[Proposal]:
    folders = {file.parent for file in sources.named("setup.py")}
    folders |= {
        file.parent
        for file in sources.named("pyproject.toml")
        if {"project", "build-system"} & sources.toml(file).keys()
    }
    for folder in sorted(folders):
        yield _proposal(sources, project, folder, is_package=True)


def loose_modules(sources: Sources, project: Project) -> Iterator[Proposal]:
    if any(sources.named("*.py")) and not any(packages(sources, project)):
        yield _proposal(sources, project, Place(), is_package=False)


def _proposal(sources: Sources, project: Project, folder: Place, is_package: bool) -> Proposal:
    manifest = sources.toml(folder / "pyproject.toml")
    name = _package_name(sources, folder, manifest)
    propose = partial(Proposal, kind="python", folder=folder)
    if name and (engine := engine_of_package(name, project)) and engine.recipe.adapter:
        return propose(
            about=f"the engine {engine.name}", engine={"name": engine.name, "install": str(folder)}
        )
    if files := [file for file in sources.named("*.py", folder) if sources.holds(file, _USES_FIXTURE)]:
        # `python -m` imports from the source folder, which would hide an installed, compiled package.
        pytest = ["pytest"] if is_package else ["python", "-m", "pytest"]
        targets = sorted({_target(file.relative_to(folder)) for file in files})
        return propose(
            about="pytest-benchmark tests",
            command={
                "dir": str(folder),
                "install": str(folder) if is_package else "",
                "requires": list(dict.fromkeys(["pytest-benchmark", *_test_requirements(manifest)])),
                "run": shlex.join([*pytest, "--benchmark-only", *PYTEST_FLAGS, *targets]),
                "tool": "pytest-benchmark",
            },
        )
    return propose(
        about="a Python project",
        engine={"adapter": adapter_path("py"), "install": str(folder)},
        adapter=adapter_file("py", name),
    )


def _package_name(sources: Sources, folder: Place, manifest: dict[str, Any]) -> str:
    name = setting(manifest, "project", "name") or setting(manifest, "tool", "poetry", "name")
    if not name and sources.has(folder / "setup.py"):
        called = re.search(r"setup\(\s*name\s*=\s*['\"]([\w.-]+)", sources.text(folder / "setup.py"))
        name = called and called[1]
    return name if isinstance(name, str) and re.fullmatch(r"[\w.-]+", name) else ""


def _target(file: Place) -> str:
    """A folder takes in the files that later revisions add, but pytest finds only some names in it."""
    return str(file.parent if file.match("test_*.py") or file.match("*_test.py") else file)


def _test_requirements(manifest: dict[str, Any]) -> Iterator[str]:
    own = re.escape(setting(manifest, "project", "name") or "")
    for groups in (setting(manifest, "project", "optional-dependencies"), manifest.get("dependency-groups")):
        for group, entries in (groups or {}).items():
            if _TEST_GROUP.fullmatch(group):
                # An extra may name the project itself, which must not come from an index.
                yield from (e for e in entries if isinstance(e, str) and not re.match(rf"{own}\s*\[", e))
