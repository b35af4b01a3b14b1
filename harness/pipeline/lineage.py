"""The commits or releases that lie between two sides, in order."""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from harness.environments import cargo
from harness.environments.toolchain import find_interpreter, uv
from harness.errors import HarnessError
from harness.pipeline.request import Request
from harness.sides.git import GitError, git, is_shallow
from harness.sides.package_plans import of_release
from harness.sides.words import Release, Revision
from harness.system import children

_ASKING = (
    '[workspace]\n[package]\nname = "asking"\nversion = "0.0.0"\n[lib]\npath = "lib.rs"\n[dependencies]\n'
)


def revision(commit: str) -> Revision:
    return Revision(commit[:10], commit)


def release(package: str, version: str) -> Release:
    return Release(f"{package}=={version}", package, version)


def identity(side: Revision | Release) -> str:
    """A full commit hash, or a version."""
    return side.commit if isinstance(side, Revision) else side.version


def parents(repository: Path, commit: str) -> list[str]:
    return git(repository, "rev-parse", f"{commit}^@").split()


def fork_point(repository: Path, one: str, other: str) -> str | None:
    try:
        return git(repository, "merge-base", one, other)
    except GitError:
        return None


def commits_between(repository: Path, start: str, end: str) -> list[Revision]:
    """Both ends included. Where `start` is no ancestor of `end`, the way first goes back to their fork."""
    fork = fork_point(repository, start, end)
    if fork is None:
        shallow = "This clone is shallow: run `git fetch --unshallow`."
        remedy = shallow if is_shallow(repository) else "Choose two commits of one history."
        raise HarnessError(f"{start[:10]} and {end[:10]} have no common ancestor. {remedy}")
    way = _ancestry(repository, start, fork) + _ancestry(repository, end, fork)[-2::-1]
    return list(map(revision, way))


def _ancestry(repository: Path, commit: str, ancestor: str) -> list[str]:
    """From `commit` back to `ancestor`, by first parents wherever they lead there."""
    listed = git(repository, "rev-list", "--ancestry-path", "--parents", f"{ancestor}..{commit}", "--")
    graph = {words[0]: words[1:] for words in map(str.split, listed.splitlines())}
    way = [commit]
    while way[-1] != ancestor:
        way.append(next(parent for parent in graph[way[-1]] if parent in graph or parent == ancestor))
    return way


def version_of(side: Release) -> Version:
    try:
        return Version(side.version)
    except InvalidVersion:
        raise HarnessError(f"'{side.version}' is not a version. Write one such as 0.21.0.") from None


def releases_between(start: Release, end: Release, request: Request) -> list[Release]:
    """Both ends included. Between them, neither yanked releases nor pre-releases."""
    if canonicalize_name(start.package) != canonicalize_name(end.package):
        raise HarnessError(f"{start.label} and {end.label} are different packages. Give two versions of one.")
    if version_of(start) > version_of(end):
        return releases_between(end, start, request)[::-1]
    recipe = of_release(end, request.project).recipe
    if recipe.language == "Rust":
        found = [end]
        while version_of(found[-1]) > version_of(start):
            earlier = release(start.package, _crate_before(recipe.crate or start.package, found[-1].version))
            found.append(max(start, earlier, key=version_of))
        return found[::-1]
    found = [start]
    while version_of(found[-1]) < version_of(end):
        found.append(_next_release(found[-1], end, request.interpreter()) or end)
    return found


def _crate_before(crate: str, version: str) -> str:
    """Cargo has no command that lists versions. Its resolver takes the newest that its registry offers."""
    if not shutil.which("cargo"):
        raise HarnessError(f"Listing the releases of the crate {crate} needs `cargo` on PATH. Install Rust.")
    with TemporaryDirectory(dir=children.scratch()) as folder:
        # Naming a pre-release would let in the others of that version.
        wanted = f'{{ version = "<{version.partition("-")[0]}", default-features = false }}'
        Path(folder, cargo.MANIFEST).write_text(f"{_ASKING}{json.dumps(crate)} = {wanted}\n")
        try:
            children.run(["cargo", "generate-lockfile"], cwd=Path(folder), timeout=600)
        except children.CommandFailed as error:
            raise HarnessError(
                f"Cannot list the releases of the crate {crate} before {version}:\n{error}\n"
                "Check the versions, the network and Cargo's registry."
            ) from None
        locked = cargo.read_manifest(Path(folder, "Cargo.lock"))["package"]
    # A crate may depend on a later release of itself.
    return min((str(each["version"]) for each in locked if each["name"] == crate), key=Version)


def _next_release(after: Release, before: Release, python: str) -> Release | None:
    """uv has no command that lists versions. Its resolver sees just what an install from its index would."""
    with TemporaryDirectory(dir=children.scratch()) as folder:
        wanted, chosen = Path(folder, "wanted.txt"), Path(folder, "chosen.txt")
        wanted.write_text(f"{after.package}>{after.version},<{before.version}")
        options = ["--no-deps", "--no-header", "--resolution=lowest", "--prerelease=disallow"]
        try:
            uv("pip", "compile", "--python", find_interpreter(python).path, *options, "-o", chosen, wanted)
        except children.CommandFailed as error:
            if "No solution found" in str(error):  # uv tells this from a failed build in no other way
                return None
            raise HarnessError(
                f"Cannot list the releases of {after.package}:\n{error}\nCheck the network and uv's index."
            ) from None
        return release(after.package, re.findall(r"==(\S+)", chosen.read_text())[0])
