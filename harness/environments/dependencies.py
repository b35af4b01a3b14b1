"""Installing Python requirements so that both sides get the same versions wherever they can."""

import re
import tomllib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from packaging.utils import canonicalize_name

from harness.environments.toolchain import uv
from harness.system.children import CommandFailed

_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_PIN = re.compile(r"^([\w.-]+)==(\S+)", re.MULTILINE)


def locked_versions(folder: Path, tree: Path) -> dict[str, str]:
    """From the nearest lock file at or above `folder`."""
    for parent in (folder, *folder.parents):
        for name in _LOCK_FILES if parent.is_relative_to(tree) else ():
            if (parent / name).is_file():
                try:
                    lock = tomllib.loads((parent / name).read_text(encoding="utf-8-sig"))
                except ValueError as error:
                    raise CommandFailed(f"{name} is not valid: {error}") from None
                packages = lock.get("package") or lock.get("packages", ())
                return {canonicalize_name(p["name"]): p["version"] for p in packages if "version" in p}
    return {}


def lacks_wheel(venv: Path, requirement: str) -> bool:
    try:
        uv("pip", "install", "--python", venv, "--dry-run", "--no-deps", "--only-binary=:all:", requirement)
    except CommandFailed as error:
        return "wheel" in str(error)
    return False


class _Choice(Struct):
    version: str
    caps: list[str]  # what held it down when it was chosen


class _Need(Struct):
    owner: str
    name: str
    caps: set[str]  # all that rules out a newer version


def install(venv: Path, requirements: list[str], locked: dict[str, str], workshop: Path) -> dict[str, str]:
    """Prefer the revision's own lock file, then what an earlier build chose under the same caps."""
    memory = workshop / "versions.json"
    chosen = msgspec.json.decode(memory.read_bytes(), type=dict[str, _Choice]) if memory.exists() else {}
    while True:
        versions = _synced(venv, requirements, {name: old.version for name, old in chosen.items()} | locked)
        needs = _needs(venv, [*requirements, *_pins(locked).split()])
        caps = _caps(needs)
        changed = {name for name in versions if name in chosen and chosen[name].caps != sorted(caps[name])}
        stale = _with_dependents(changed, needs) & chosen.keys()
        chosen = {name: old for name, old in chosen.items() if name not in stale}
        # A dependency that moves may bring other caps, hence the loop.
        if not stale - locked.keys():
            break
    fresh = {name: _Choice(version, sorted(caps[name])) for name, version in versions.items()}
    memory.write_bytes(msgspec.json.encode(fresh | chosen))
    return versions


def _synced(venv: Path, requirements: list[str], preferred: dict[str, str]) -> dict[str, str]:
    wanted, resolved = venv / "wanted.txt", venv / "resolved.txt"
    wanted.write_text("\n".join(requirements), encoding="utf-8")
    # uv keeps the versions that it finds in its output file, where the requirements allow.
    resolved.write_text(_pins(preferred))
    uv("pip", "compile", "--python", venv, "--no-header", "--no-annotate", "-o", resolved, wanted)
    # Copies, so that damage to an environment cannot reach uv's own cache.
    uv("pip", "install", "--python", venv, "--link-mode=copy", "--no-deps", "-r", resolved)
    return dict(_PIN.findall(resolved.read_text(encoding="utf-8")))


def _needs(venv: Path, requirements: list[str]) -> list[_Need]:
    """Those of `requirements`, and of all that is installed."""
    # Slow imports, which only a build needs.
    from importlib.metadata import distributions

    from packaging.requirements import InvalidRequirement, Requirement

    installed = distributions(path=[str(folder) for folder in venv.glob("lib/*/site-packages")])
    declared = {"": requirements} | {package.name: package.requires or [] for package in installed}
    needs = []
    for owner, texts in declared.items():
        for text in texts:
            with suppress(InvalidRequirement):  # a path or an option, which caps nothing
                needed = Requirement(text)
                caps = {f"{limit}; {needed.marker}" for limit in needed.specifier if limit.operator[0] != ">"}
                needs.append(_Need(canonicalize_name(owner), canonicalize_name(needed.name), caps))
    return needs


def _caps(needs: list[_Need]) -> defaultdict[str, set[str]]:
    caps = defaultdict[str, set[str]](set)
    for need in needs:
        caps[need.name] |= {f"{need.owner}: {cap}" for cap in need.caps}
    return caps


def _with_dependents(names: set[str], needs: list[_Need]) -> set[str]:
    """A cap also holds down the packages whose newer versions need what it rules out."""
    more = {need.owner for need in needs if need.name in names} - names
    return _with_dependents(names | more, needs) if more else names


def _pins(versions: dict[str, str]) -> str:
    return "".join(f"{name}=={version}\n" for name, version in versions.items())
