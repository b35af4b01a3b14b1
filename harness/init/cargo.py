"""Cargo packages and workspaces."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from harness.benchmarks.tools import criterion_flags
from harness.init.proposal import SHORT_RUNS, Proposal
from harness.init.sources import Place, Sources, setting

Manifest = dict[str, Any]


def proposals(sources: Sources) -> Iterator[Proposal]:
    manifests = {file.parent: sources.toml(file) for file in sources.named("Cargo.toml")}
    taken: set[Place] = set()
    for root in sorted(manifests, key=lambda folder: len(folder.parts)):
        if root not in taken:
            members = {
                folder: found for folder, found in manifests.items() if _is_member(folder, root, manifests)
            }
            taken.update(members)
            yield _proposal(sources, root, manifests[root], members)


def _is_member(folder: Place, root: Place, manifests: dict[Place, Manifest]) -> bool:
    if "package" not in manifests[folder] or not folder.is_relative_to(root):
        return False

    def listed(key: str) -> bool:
        globs = setting(manifests[root], "workspace", key) or ()
        return any(Place("/", folder.relative_to(root)).match(str(Place("/", glob))) for glob in globs)

    return folder == root or (listed("members") and not listed("exclude"))


def _proposal(sources: Sources, root: Place, workspace: Manifest, members: dict[Place, Manifest]) -> Proposal:
    words: list[str] = []
    versions = []
    data: set[Place] = set()
    unstable = False
    for folder, manifest in members.items():
        inner = [other for other in members if folder in other.parents]
        files = [file for file in sources.named("*.rs", folder) if not any(map(file.is_relative_to, inner))]
        libtest = any(sources.holds(file, r"^\s*#\[bench\]") for file in files)
        targets = manifest.get("bench", [])
        if not libtest and not targets and not any(file.is_relative_to(folder / "benches") for file in files):
            continue
        package = setting(manifest, "package", "name")
        if len(members) > 1 or folder != root:
            words += ["-p", package]
        features = sorted({name for target in targets for name in target.get("required-features", ())})
        # Cargo's first resolver takes `package/` for a dependency of the package that it runs in.
        owner = "" if folder == root else f"{package}/"
        words += [f"--features={'' if '/' in name else owner}{name}" for name in features]
        data |= sources.ignored_folders(folder, (f for f in files if f.is_relative_to(folder / "benches")))
        unstable |= libtest
        versions.append(
            _criterion_version(manifest, workspace) if _only_criterion(sources, folder, manifest) else None
        )

    flags = ""
    # Any other target would refuse Criterion's flags. The harness then adds them where they belong.
    if versions and all(versions) and not unstable:
        words += ["--bench", "*"]
        flags = f" -- {shlex.join(criterion_flags(min(filter(None, versions))))}"
    command = shlex.join(["cargo", "bench", *words])
    return Proposal(
        kind="cargo",
        about="a Cargo project",
        folder=root,
        table="command",
        remark=SHORT_RUNS if flags else "",
        settings={
            "dir": str(root),
            "build": f"{command} --no-run",
            "run": command + flags,
            "env": {"RUSTC_BOOTSTRAP": "1"} if unstable else {},  # `#[bench]` otherwise needs a nightly Rust
            "data": sorted(map(str, data)),
        },
        lacking=""
        if versions
        else "Write a benchmark, for example with Criterion: there is none in benches/.",
        to_fetch=sorted(str(folder) for folder in data if not (sources.folder / folder).exists()),
    )


def _only_criterion(sources: Sources, folder: Place, manifest: Manifest) -> bool:
    declared = {target.get("name") for target in manifest.get("bench", ()) if target.get("harness") is False}
    files = [file for file in sources.named("*.rs", folder) if file.parent == folder / "benches"]
    return bool(declared) and all(
        file.stem in declared and sources.holds(file, "criterion") for file in files
    )


def _criterion_version(manifest: Manifest, workspace: Manifest) -> tuple[int, ...] | None:
    wanted = setting(manifest, "dev-dependencies", "criterion") or setting(
        manifest, "dependencies", "criterion"
    )
    if setting(wanted, "workspace"):
        wanted = setting(workspace, "workspace", "dependencies", "criterion")
    version = re.match(r"[\^~= ]*(\d+)\.(\d+)", str(setting(wanted, "version") or wanted))
    return tuple(map(int, version.groups())) if version else None
