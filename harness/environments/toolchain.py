"""The interpreter and compilers that a side is built with."""

import os
import platform
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from msgspec import Struct
from uv import find_uv_bin

from harness.environments import cargo
from harness.errors import HarnessError
from harness.system import children
from harness.system.cache import file_hash

_VERSION_COMMANDS = (("rustc", "-V"), ("go", "version"), ("cc", "--version"), ("c++", "--version"))
_FLAG_PREFIXES = ("RUSTFLAGS", "CARGO_PROFILE_", "CARGO_BUILD_", "CARGO_ENCODED_", "CGO_", "MATURIN_")
_FLAGS = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "GOFLAGS", "GOAMD64", "GOEXPERIMENT")
_OLDEST_PYTHON = (3, 9)


class Interpreter(Struct, frozen=True):
    path: str
    version: str
    build: str


def uv(*arguments: str | Path) -> str:
    # A dependency that is compiled gets its output in its own source folder.
    env = {**os.environ, **cargo.output_in("target")}
    return children.run([find_uv_bin(), "--quiet", "--color=never", *arguments], env=env, timeout=3600)


@cache
def find_interpreter(request: str) -> Interpreter:
    """`request` is a version or a path; empty means the harness's own Python."""
    if not request:
        return Interpreter(str(Path(sys.executable).resolve()), platform.python_version(), sys.version)
    # pyenv's shims hide the versions that are not selected.
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    search = os.pathsep.join([os.environ.get("PATH", ""), *map(str, sorted(pyenv.glob("versions/*/bin")))])
    try:
        wanted = str(Path(request).absolute()) if os.sep in request else request
        find = [find_uv_bin(), "python", "find", "--system", "--no-project", "--", wanted]
        path = children.run(find, env={**os.environ, "PATH": search}).splitlines()[-1]
        build = children.run([path, "-IS", "-c", "import sys; print(sys.version)"])
    except children.CommandFailed:
        raise HarnessError(
            f"Python '{request}' was not found. Install it (`uv python install {request}`), or give its path."
        ) from None
    version = build.split()[0]
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PYTHON:
        raise HarnessError(f"Python {version} is too old for the worker. Choose 3.9 or later.")
    return Interpreter(str(Path(path).resolve()), version, build)


@cache
def compilers() -> list[str]:
    """All that changes what a compiler makes of the same source."""

    def version(command: tuple[str, str]) -> str:
        try:
            return children.run(command) if shutil.which(command[0]) else ""
        except children.CommandFailed:
            return ""

    with ThreadPoolExecutor() as pool:
        versions = list(pool.map(version, _VERSION_COMMANDS))
    flags = [f"{name}={value}" for name, value in os.environ.items() if name.startswith(_FLAG_PREFIXES)]
    flags += [f"{name}={os.environ[name]}" for name in _FLAGS if name in os.environ]
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    flags += [file_hash(file) for file in (home / "config", home / "config.toml") if file.is_file()]
    return [platform.machine(), *versions, *sorted(flags)]
