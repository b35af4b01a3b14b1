"""What Cargo says of a workspace."""

import os
import shutil
from pathlib import Path

import msgspec
from msgspec import Struct

from harness.errors import HarnessError
from harness.system import children


class CrateTarget(Struct, rename={"required_features": "required-features"}):
    kind: list[str]
    required_features: list[str] = []


class Dependency(Struct):
    name: str


class Crate(Struct):
    name: str
    manifest_path: str
    targets: list[CrateTarget]
    dependencies: list[Dependency]

    def having(self, *kinds: str) -> list[CrateTarget]:
        return [target for target in self.targets if set(kinds) & set(target.kind)]


class _Workspace(Struct):
    packages: list[Crate]


def workspace_crates(manifest: Path) -> list[Crate]:
    """Without the dependencies, Cargo needs no network and writes no lock file."""
    if not shutil.which("cargo"):
        raise HarnessError("A Cargo project needs `cargo` on PATH. Install Rust.")
    question = ["cargo", "metadata", "--no-deps", "--format-version=1", f"--manifest-path={manifest}"]
    done = children.exchange(question, b"", os.environ)
    if done.returncode:
        answer = done.stderr.decode(errors="replace").strip()
        raise HarnessError(f"{answer}\nCargo cannot read {os.path.relpath(manifest)}. Correct it.")
    return msgspec.json.decode(done.stdout, type=_Workspace).packages
