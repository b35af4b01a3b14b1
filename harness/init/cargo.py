"""Cargo packages and workspaces."""

import os
import shlex
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from harness.errors import HarnessError
from harness.init.adapters import adapter_file, adapter_path
from harness.init.cargo_metadata import Crate, workspace_crates
from harness.init.proposal import Proposal
from harness.init.sources import Place, Sources
from harness.settings.config import Project
from harness.sides.engines import engine_folders, read_engine

_MANIFEST = "Cargo.toml"

Members = dict[Place, Crate]  # by folder


def proposals(sources: Sources, project: Project) -> Iterator[Proposal]:
    taken: set[Place] = set()
    for file in sorted(sources.named(_MANIFEST), key=lambda file: len(file.parts)):
        root = file.parent
        if root in taken:
            continue
        proposal = Proposal(kind="cargo", about="a Cargo project", folder=root)
        try:
            crates = workspace_crates(sources.folder / file)
        except HarnessError as error:
            taken.update(inner.parent for inner in sources.named(_MANIFEST, root))
            yield structs.replace(proposal, problem=str(error))
            continue
        members = {_place(sources, crate.manifest_path).parent: crate for crate in crates}
        members = {folder: crate for folder, crate in members.items() if ".." not in folder.parts}
        taken.update(members)
        _add_engine(proposal, sources, members, project)
        _add_benchmarks(proposal, sources, members)
        if not (proposal.engine or proposal.command):
            proposal.problem = (
                f"{file} has neither a library for an adapter to call, nor a benchmark. "
                "Add src/lib.rs, or a file in benches/."
            )
        yield proposal


def _place(sources: Sources, path: str) -> Place:
    return Place(os.path.relpath(path, sources.folder))


def _own_files(sources: Sources, folder: Place, members: Members) -> list[Place]:
    inner = [other for other in members if folder in other.parents]
    return [file for file in sources.named("*.rs", folder) if not any(map(file.is_relative_to, inner))]


def _add_engine(proposal: Proposal, sources: Sources, members: Members, project: Project) -> None:
    def likelihood(folder: Place) -> tuple[bool, bool, int]:
        """Bindings also encode, and depend on the crate that does the work."""
        encodes = partial(sources.holds, pattern=r"\bfn (encode|tokenize)")
        name = members[folder].name
        users = sum(name in (each.name for each in crate.dependencies) for crate in members.values())
        return any(map(encodes, _own_files(sources, folder, members))), folder == proposal.folder, users

    # An adapter cannot call a crate that is built only as a program or a `cdylib`.
    libraries = [folder for folder in sorted(members) if members[folder].having("lib", "rlib", "dylib")]
    if not libraries:
        return
    name = members[max(libraries, key=likelihood)].name
    engines = map(read_engine, engine_folders(project).values())
    if known := next((engine.name for engine in engines if engine.recipe.crate == name), ""):
        proposal.about, proposal.engine = f"the engine {known}", {"name": known, "crate": name}
    else:
        proposal.engine = {"adapter": adapter_path("rs"), "crate": name}
        proposal.adapter = adapter_file("rs", name)


def _add_benchmarks(proposal: Proposal, sources: Sources, members: Members) -> None:
    root = proposal.folder
    words: list[str] = []
    tools: list[str] = []
    data: set[Place] = set()
    unstable = False
    for folder, crate in sorted(members.items(), key=lambda member: member[0]):
        files = _own_files(sources, folder, members)
        libtest = any(sources.holds(file, r"^\s*#\[bench\]") for file in files)
        if not libtest and not crate.having("bench"):
            continue
        if len(members) > 1 or folder != root:
            words += ["-p", crate.name]
        features = sorted({name for target in crate.having("bench") for name in target.required_features})
        # Cargo's first resolver takes `package/` for a dependency of the package that it runs in.
        owner = "" if folder == root else f"{crate.name}/"
        words += [f"--features={'' if '/' in name else owner}{name}" for name in features]
        data |= sources.ignored_folders(folder, (f for f in files if f.is_relative_to(folder / "benches")))
        unstable |= libtest
        needs = {dependency.name for dependency in crate.dependencies}
        tools.append(next((tool for tool in ("criterion", "divan") if tool in needs), ""))
    if not tools:
        return

    words += [] if unstable else ["--bench", "*"]  # which spares building the unit tests
    command = shlex.join(["cargo", "bench", *words])
    proposal.command = {
        "dir": str(root),
        "build": f"{command} --no-run",
        "run": command,
        "tool": tools[0] if len(set(tools)) == 1 else "",
        "env": {"RUSTC_BOOTSTRAP": "1"} if unstable else {},  # `#[bench]` otherwise needs a nightly Rust
        "data": sorted(map(str, data)),
    }
    proposal.to_fetch = sorted(str(folder) for folder in data if not (sources.folder / folder).exists())
