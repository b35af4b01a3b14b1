"""What a tree's pyproject.toml files say: which folders are packages, and which others they need."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from harness.system import children


def pyproject(folder: Path) -> dict[str, Any]:
    try:
        return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise children.CommandFailed(f"pyproject.toml is not valid: {error}") from None


def is_package(folder: Path) -> bool:
    settings = pyproject(folder)
    return (folder / "setup.py").exists() or "project" in settings or "build-system" in settings


def with_local_dependencies(tree: Path, folders: list[Path]) -> list[Path]:
    """A dependency that lives in the same repository must come from the same revision, not from an index."""
    found = list(folders)
    for folder in found:
        for place in _local_dependencies(tree, folder):
            if place.is_dir() and place.is_relative_to(tree) and place not in found:
                found.append(place)
    return found


def _local_dependencies(tree: Path, folder: Path) -> Iterator[Path]:
    for name, (origin, sources) in _sources(tree, folder).items():
        for source in sources if isinstance(sources, list) else [sources]:
            if isinstance(source, dict) and "path" in source:
                yield (origin / source["path"]).resolve()
            elif isinstance(source, dict) and "workspace" in source:
                yield from (
                    file.parent for file in tree.rglob("pyproject.toml") if _name(file.parent) == name
                )


def _sources(tree: Path, folder: Path) -> dict[str, tuple[Path, object]]:
    """Each with the folder that declares it. A workspace's member inherits those that it needs."""
    requirements = pyproject(folder).get("project", {}).get("dependencies", ())
    needed = {canonicalize_name(re.split(r"[^\w.-]", requirement.strip())[0]) for requirement in requirements}
    roots = [up for up in folder.parents if up.is_relative_to(tree) and "workspace" in _uv_settings(up)]
    return {
        canonicalize_name(name): (origin, source)
        for origin in (*roots[:1], folder)
        for name, source in _uv_settings(origin).get("sources", {}).items()
        if origin == folder or canonicalize_name(name) in needed
    }


def _uv_settings(folder: Path) -> Any:
    return pyproject(folder).get("tool", {}).get("uv", {})


def _name(folder: Path) -> str:
    try:
        return canonicalize_name(pyproject(folder).get("project", {}).get("name", ""))
    except children.CommandFailed:
        return ""  # a template or a test's fixture
