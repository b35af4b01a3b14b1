"""A Rust adapter is built as an example of the side's own copy of the crate.

So it gets the project's dependencies, lock file, profile, features, patches and workspace as they are.
"""

import json
import os
import re
import shutil
from pathlib import Path

from harness.environments import cargo, cargo_reuse, layouts
from harness.environments.environment import Environment
from harness.environments.wheels import BUILD_TIMEOUT
from harness.settings.config import Recipe
from harness.system import children

TOOLS = ["cargo"]
FOLDER = "rust"
_EXAMPLE = "harness_adapter"
_BARE = '[workspace]\n[package]\nname = "harness-release"\nversion = "0.0.0"\nedition = "2021"\n'
# Profiles need the symbols. A panic unwinds, as it does under `cargo bench`.
_PROFILE = {"DEBUG": "1", "STRIP": "false", "PANIC": "unwind"}


def connect(environment: Environment, recipe: Recipe, supplied: Path) -> Path:
    """Adds the adapter to a crate of the side, and returns that crate's folder."""
    adapter = environment.path(recipe.adapter)
    if recipe.package:
        manifest = adapter.with_name(cargo.MANIFEST)
        wanted = json.dumps(f"={recipe.version}" if recipe.version else "*")
        release = f"[dependencies.{json.dumps(recipe.crate or recipe.package)}]\nversion = {wanted}"
        _append(manifest, release if manifest.exists() else _BARE + release)
    else:
        manifest = _manifest(environment, recipe.crate, adapter)
    root = supplied / "lib.rs"
    _append(root, f"#[path = {_quoted(adapter, root)}]\nmod adapter;")
    example = f'name = "{_EXAMPLE}"\npath = {_quoted(root, manifest)}\ncrate-type = ["cdylib"]'
    _append(manifest, f"[[example]]\n{example}")
    return manifest.parent


def build(
    environment: Environment, recipe: Recipe, crate: Path, workshop: Path
) -> tuple[Path, dict[str, str]]:
    source, target = workshop / "source", workshop / "target"
    chosen = re.search(r"--profile[= ](\S+)", " ".join(recipe.options))
    prefix = f"CARGO_PROFILE_{chosen[1] if chosen else 'release'}".upper().replace("-", "_")
    profile = {f"{prefix}_{name}": value for name, value in _PROFILE.items()}
    variables = profile | environment.variables() | cargo.output_in(target) | layouts.recording(workshop)
    products = f"**/examples/lib{_EXAMPLE}.*"
    for earlier in list(target.glob(products)):
        earlier.unlink()
    release = [] if chosen else ["--release"]
    # The project's lints are for its own code.
    command = [
        "cargo",
        "rustc",
        *release,
        f"--example={_EXAMPLE}",
        *recipe.options,
        "--",
        "--cap-lints=allow",
    ]
    with cargo_reuse.carried(source, workshop / "cargo", variables):
        children.run(command, cwd=crate, env=variables, timeout=BUILD_TIMEOUT)
    made = next((path for path in target.glob(products) if path.suffix in (".so", ".dylib")), None)
    if made is None:
        raise children.CommandFailed("Cargo made no shared library. Build for a target that has them.")
    environment.libraries_folder.mkdir()
    return Path(shutil.copy(made, environment.libraries_folder)), cargo_reuse.locked_versions(source)


def _manifest(environment: Environment, name: str, adapter: Path) -> Path:
    """Of the crate that is named, or else of the one around the adapter, or else of the only one."""
    tree = environment.tree
    manifests = [tree / crate / cargo.MANIFEST for crate in cargo.crates(tree)]
    names = {path: cargo.read_manifest(path).get("package", {}).get("name") for path in manifests}
    crates = [path for path in manifests if names[path]]
    if name:
        fitting = [path for path in crates if names[path] == name][:1]
    else:
        fitting = [path for path in crates if adapter.is_relative_to(path.parent)][-1:] or crates
    if len(fitting) != 1:
        found = ", ".join(sorted(names[path] for path in crates)) or "none, or no valid Cargo.toml"
        cause = f"There is no crate '{name}'." if name else "The adapter lies in no crate."
        raise children.CommandFailed(f"{cause} Set 'crate' to one of this side's: {found}.")
    return fitting[0]


def _quoted(path: Path, within: Path) -> str:
    return json.dumps(os.path.relpath(path, within.parent), ensure_ascii=False)


def _append(file: Path, text: str) -> None:
    before = file.read_bytes() if file.exists() else b""
    file.unlink(missing_ok=True)  # it may be a link, or read-only
    file.write_bytes(before + f"\n{text}\n".encode())
