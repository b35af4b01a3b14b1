"""From the word that a user typed to the side that it names."""

import posixpath
import re
from pathlib import Path
from urllib.parse import parse_qs

from msgspec import Struct

from harness.errors import HarnessError
from harness.runs.store import MANIFEST
from harness.settings.config import Project
from harness.sides.engines import RECIPE_NAME, Engine, engine_folders, find_engine, read_engine
from harness.sides.git import find_commit, is_shallow
from harness.system.redaction import public_url

_PACKAGE = re.compile(r"([A-Za-z0-9][\w.-]*)==([\w.!+-]+)")
_WHEEL = re.compile(r"(\w[\w.]*)-(\d[^-]*)(-[^-]+){3,4}\.whl")
# An @ before the path belongs to a user's name.
_REMOTE = re.compile(r"git\+((?:https?|ssh|git|file)://[^/]*/[^#]+?)(?:@([^@#]+))?(?:#(.*))?")
_CRITERION_DEPTH = 6


class Revision(Struct, frozen=True):
    label: str
    commit: str


class Worktree(Struct, frozen=True):
    label: str = "."


class Release(Struct, frozen=True):
    label: str
    package: str
    version: str


class WheelFile(Struct, frozen=True):
    label: str
    package: str
    path: Path


class Remote(Struct, frozen=True):
    """A revision of another repository."""

    label: str
    url: str
    revision: str
    subdirectory: str  # of its Python package, if that was given


class NamedEngine(Struct, frozen=True):
    label: str
    engine: Engine


class Recorded(Struct, frozen=True):
    label: str
    path: Path


Buildable = Revision | Worktree | Release | WheelFile | Remote | NamedEngine


def parse_side(word: str, project: Project) -> Buildable | Recorded:
    if word == ".":
        repository_of(project, word)
        return Worktree()
    if word.startswith("engine:"):
        return NamedEngine(word, find_engine(word.removeprefix("engine:"), project))
    if word.startswith("git:"):
        if commit := find_commit(repository_of(project, word), word.removeprefix("git:")):
            return Revision(word, commit)
        raise _unknown(word, project)
    if word.startswith("git+"):
        return _remote(word)
    if word.endswith(".whl"):
        return _wheel(word)

    # Each reading, under the spelling that selects it.
    readings: dict[str, Buildable | Recorded] = {}
    path = Path(word)
    if project.repository and (commit := find_commit(project.repository, word)):
        readings[f"git:{word} for the git revision"] = Revision(word, commit)
    if match := _PACKAGE.fullmatch(word):
        readings[f"{word} elsewhere for the release"] = Release(word, match[1], match[2])
    if word in engine_folders(project):
        readings[f"engine:{word} for the engine"] = NamedEngine(word, find_engine(word, project))
    elif word and (path / RECIPE_NAME).is_file():
        readings[f"./{word} for the engine's folder"] = NamedEngine(word, read_engine(path.resolve()))
    if word and _holds_results(path):
        readings[f"./{word} for the results"] = Recorded(word, path)
    if len(readings) > 1:
        raise HarnessError(f"'{word}' is ambiguous. Write {', or '.join(readings)}.")
    if not readings:
        raise _unknown(word, project)
    return next(iter(readings.values()))


def _remote(word: str) -> Remote:
    # SSH needs its user's name, which is no secret.
    label = word if word.startswith("git+ssh:") else public_url(word)
    match = _REMOTE.fullmatch(word)
    if not match or match[1].endswith("@"):
        raise HarnessError(
            f"'{label}' is not git+URL@REVISION. Write it as in git+https://HOST/OWNER/NAME@main; "
            "the URL may also start with ssh:// or file://."
        )
    folder = parse_qs(match[3] or "").get("subdirectory", [""])[0]
    return Remote(label, match[1], match[2] or "HEAD", folder and posixpath.normpath(folder))


def _wheel(word: str) -> WheelFile:
    path = Path(word)
    if not path.is_file():
        raise HarnessError(f"There is no wheel '{word}'. Give the path of one on this machine.")
    if not (match := _WHEEL.fullmatch(path.name)):
        raise HarnessError(
            f"'{word}' does not have a wheel's name, such as NAME-1.0-py3-none-any.whl. "
            "Give it the name that it was built with."
        )
    return WheelFile(word, match[1], path)


def repository_of(project: Project, word: str) -> Path:
    if project.repository is None:
        raise HarnessError(f"'{word}' needs a git repository, and this folder is not in one. Run it in one.")
    return project.repository


def _holds_results(path: Path) -> bool:
    if not path.is_dir():
        return path.exists()
    trees = (path.glob("*/" * depth + "sample.json") for depth in range(_CRITERION_DEPTH + 1))
    return (path / MANIFEST).is_file() or any(next(found, None) for found in trees)


def _unknown(word: str, project: Project) -> HarnessError:
    if word and Path(word).is_dir():
        remedy = "That folder holds neither a stored run, a Criterion tree nor an engine.toml."
    elif "://" in word:
        word, remedy = public_url(word), "Write a repository as git+URL@REVISION."
    elif re.search(r"\.(txt|log|json|jsonl|gz)$", word):
        remedy = "There is no such file. Check the path."
    elif project.repository and is_shallow(project.repository):
        remedy = "This clone is shallow: run `git fetch --unshallow`, or fetch that revision."
    elif project.repository and find_commit(project.repository, f"origin/{word}"):
        remedy = f"Did you mean 'origin/{word}'?"
    elif project.repository:
        remedy = "Check the spelling, or fetch the revision. `harness list --engines` shows the engines."
    else:
        remedy = "This folder is not in a git repository. `harness list --engines` shows the engines."
    return HarnessError(
        f"'{word}' is not a git revision, PACKAGE==VERSION, a wheel, an engine or results. {remedy}"
    )
