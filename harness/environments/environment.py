"""A side that is ready to run."""

import json
import os
import sys
from pathlib import Path

from msgspec import Struct
from packaging.utils import canonicalize_name

from harness.bundle import PACKAGE
from harness.environments import javascript
from harness.environments.toolchain import Interpreter, uv, without_uv_targets
from harness.errors import HarnessError
from harness.phrases import first_of
from harness.runs.model import Side
from harness.sides.git import outside_git
from harness.sides.plan import Plan
from harness.system import cache, children
from harness.system.redaction import keep_private
from harness.system.shell import shell_words

NATIVE = PACKAGE / "worker" / "native"
_SEARCH = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"
_NOT_INHERITED = (
    *("PYTHON", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"),
    "PYTEST_XDIST",  # of a caller's test run, in which pytest-benchmark turns itself off
)
_MEMRAY = "memray>=1.19,<2"


class Link(Struct, frozen=True):
    """A library that the side can link again."""

    linker: str
    library: str


class Environment(Struct, frozen=True, kw_only=True):
    plan: Plan
    side: Side
    folder: Path
    python: Interpreter
    failure: str = ""  # the build log, if it did not build
    import_paths: list[str] = []  # for source that is not a package
    confinement: dict[str, str] = {}  # variables that keep Cargo's output in the tree
    libraries: list[str] = []  # the side's own shared libraries, a native adapter's first
    link: Link | None = None
    stand_ins: dict[str, str] = {}  # the file to load in a library's place

    @property
    def tree(self) -> Path:
        return self.folder / "tree"

    @property
    def venv(self) -> Path:
        return self.folder / "venv"

    @property
    def libraries_folder(self) -> Path:
        return self.folder / "native"

    @property
    def directory(self) -> Path:
        """Where the side's commands run."""
        return self.path(self.plan.recipe.dir)

    def path(self, relative: str) -> Path:
        return self.tree / self.plan.path(relative)

    def variables(self) -> dict[str, str]:
        """The user's environment, less all that could lead to other code than this side's."""
        given = without_uv_targets(outside_git())
        inherited = {name: value for name, value in given.items() if not name.startswith(_NOT_INHERITED)}
        own = {
            "PATH": f"{self.venv / 'bin'}{os.pathsep}{inherited.get('PATH', os.defpath)}",
            "VIRTUAL_ENV": str(self.venv),
            "GIT_CEILING_DIRECTORIES": str(cache.root()),
            "GIT_OPTIONAL_LOCKS": "0",
            # Where `cargo install` and `go install` put a program.
            "CARGO_INSTALL_ROOT": str(self.venv),
            "GOBIN": str(self.venv / "bin"),
        }
        if self.plan.recipe.language:
            own["HARNESS_INCLUDE"] = str(NATIVE / "include")
        if self.libraries:
            foreign = [str(cache.root()), str(self.plan.origin)]
            built = [self.stand_ins.get(path, path) for path in self.libraries]
            own["HARNESS_NATIVE"] = json.dumps({"built": built, "foreign": foreign})
            # Ahead of an installed copy, and of the folder in which they were built.
            search = [*(str(Path(path).parent) for path in self.libraries), inherited.get(_SEARCH, "")]
            own[_SEARCH] = os.pathsep.join(filter(None, dict.fromkeys(search)))
        if self.stand_ins:
            own["HARNESS_STAND_INS"] = json.dumps(self.stand_ins)
        keep_private(self.plan.recipe.env)
        return inherited | own | self.plan.recipe.env | self.confinement

    def worker_command(self) -> list[str]:
        recipe = self.plan.recipe
        if recipe.worker:
            return shell_words(recipe.worker)
        adapter = NATIVE / "adapter.py" if recipe.language else self.path(recipe.adapter)
        if recipe.in_javascript:
            return javascript.worker_command(adapter)
        script = [self.venv / "bin" / "python", "-s", PACKAGE / "worker" / "start.py", adapter]
        return [*map(str, [*script, *self.import_paths, *map(self.path, recipe.imports)])]

    def memray(self) -> str:
        """A folder with memray for this interpreter, kept apart from the engine's own packages."""
        if not self.plan.recipe.runs_on_python:
            return ""

        def install(folder: Path) -> None:
            options = ["--python", self.python.path, "--link-mode=copy", "--no-deps"]
            try:
                uv("pip", "install", *options, "--target", folder, _MEMRAY)
            except children.CommandFailed as error:
                raise HarnessError(f"Cannot install memray:\n{error}\nCheck the network.") from None

        return str(cache.entry("environments", cache.key_of(_MEMRAY, self.python), install))


def dependency_notes(base: Environment, head: Environment) -> list[str]:
    if base.side.engine != head.side.engine:
        return []
    recipes = [side.plan.recipe for side in (base, head)]
    compared: set[str] = {canonicalize_name(r.package) for r in recipes}
    compared |= {f"{r.crate or r.package} (crate)" for r in recipes if r.language}
    old, new = base.side.packages, head.side.packages
    names = sorted(name for name in old.keys() & new.keys() - compared if old[name] != new[name])
    changes = [f"{name} {old[name]} → {new[name]}" for name in names]
    return [f"Dependencies differ between the sides: {first_of(changes, 20)}."] if changes else []
