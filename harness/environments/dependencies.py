"""Installing Python requirements so that both sides get the same versions wherever they can."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path

from harness.environments.toolchain import uv
from harness.system.children import CommandFailed

_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_PIN = re.compile(r"^([\w.-]+)==(\S+)", re.MULTILINE)


def locked_versions(folder: Path, tree: Path) -> dict[str, str]:
    """From the nearest lock file at or above `folder`."""
    for parent in (folder, *folder.parents):
        for name in _LOCK_FILES if parent.is_relative_to(tree) else ():
            with suppress(OSError, ValueError):
                lock = tomllib.loads((parent / name).read_text(encoding="utf-8"))
                packages = lock.get("package") or lock.get("packages", ())
                return {package["name"]: package["version"] for package in packages if "version" in package}
    return {}


def lacks_wheel(venv: Path, requirement: str) -> bool:
    try:
        uv("pip", "install", "--python", venv, "--dry-run", "--no-deps", "--only-binary=:all:", requirement)
    except CommandFailed as error:
        return "wheel" in str(error)
    return False


def install(venv: Path, requirements: list[str], locked: dict[str, str], workshop: Path) -> dict[str, str]:
    """Prefer the revision's own lock file, then whatever this project's first build chose."""
    memory = workshop / "versions.txt"
    remembered = dict(_PIN.findall(memory.read_text())) if memory.exists() else {}
    wanted, resolved = venv / "wanted.txt", venv / "resolved.txt"
    wanted.write_text("\n".join(requirements), encoding="utf-8")
    # uv keeps the versions that it finds in its output file, where the requirements allow.
    resolved.write_text(_pins(remembered | locked))
    uv("pip", "compile", "--python", venv, "--no-header", "--no-annotate", "-o", resolved, wanted)
    # Copies, so that damage to an environment cannot reach uv's own cache.
    uv("pip", "install", "--python", venv, "--link-mode=copy", "--no-deps", "-r", resolved)
    versions = dict(_PIN.findall(resolved.read_text(encoding="utf-8")))
    memory.write_text(_pins(versions | remembered))
    return versions


def _pins(versions: dict[str, str]) -> str:
    return "".join(f"{name}=={version}\n" for name, version in versions.items())
