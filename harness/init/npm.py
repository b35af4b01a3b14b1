"""npm packages, alone or in a workspace."""

import json
import posixpath
import shlex
from collections.abc import Iterator
from typing import Any

from harness.errors import HarnessError
from harness.init.adapters import adapter_file, adapter_path
from harness.init.proposal import Proposal
from harness.init.sources import Place, Sources, setting

_MANIFEST = "package.json"
_CONDITIONS = (".", "node", "import", "default", "require")
# By lock file. Corepack runs the release that the project names.
_INSTALLS = {
    "package-lock.json": ("npm", "ci"),
    "npm-shrinkwrap.json": ("npm", "ci"),
    "pnpm-lock.yaml": ("corepack pnpm", "install --frozen-lockfile"),
    "yarn.lock": ("corepack yarn", "install --frozen-lockfile"),
}
_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "workspaces")


def proposals(sources: Sources) -> Iterator[Proposal]:
    for file in sources.named(_MANIFEST):
        try:
            manifest = _manifest(sources, file.parent)
            # Any other only holds another project's tools, or its binary for one system.
            if (entry := _entry(sources, file.parent, manifest)) and entry.suffix != ".node":
                yield _proposal(sources, file.parent, manifest, entry)
        except HarnessError as error:
            yield Proposal(kind="npm", about="an npm package", folder=file.parent, problem=str(error))


def _manifest(sources: Sources, folder: Place) -> Any:
    try:
        return json.loads(sources.text(folder / _MANIFEST)) if sources.has(folder / _MANIFEST) else {}
    except ValueError as error:
        raise HarnessError(f"{folder / _MANIFEST} is not valid JSON: {error}. Correct that line.") from None


def _entry(sources: Sources, folder: Place, manifest: Any) -> Place | None:
    """The file that Node loads for the package. The build may have to make it."""
    exported = setting(manifest, "exports")
    while isinstance(exported, dict | list):
        choices = exported if isinstance(exported, list) else map(exported.get, _CONDITIONS)
        exported = next(filter(None, choices), None)
    named = exported or setting(manifest, "main") or setting(manifest, "module")
    if not isinstance(named, str):
        usual = (folder / name for name in ("index.js", "index.mjs", "src/index.js"))
        return next(filter(sources.has, usual), None)
    entry = folder / named
    if (sources.folder / entry).is_dir() or named.endswith("/"):
        return entry / "index.js"
    return entry if entry.suffix else entry.with_suffix(".js")


def _proposal(sources: Sources, folder: Place, manifest: Any, entry: Place) -> Proposal:
    def is_workspace(outer: Place) -> bool:
        listed = setting(_manifest(sources, outer), "workspaces")
        return bool(listed) or sources.has(outer / "pnpm-workspace.yaml")

    root = next(filter(is_workspace, folder.parents), folder)
    outer = _manifest(sources, root)
    locked = (command for name, command in _INSTALLS.items() if sources.has(root / name))
    manager, install = next(locked, ("npm", "install"))
    if root == folder and not any(setting(manifest, key) for key in _DEPENDENCIES):
        steps = []
    elif "yarn" in manager and sources.has(root / ".yarnrc.yml"):
        # Node finds packages only in node_modules, which later releases of Yarn do without.
        steps = ["YARN_NODE_LINKER=node-modules corepack yarn install --immutable"]
    else:
        steps = [f"{manager} {install}"]
    # A workspace's own script knows the order in which its members are built.
    if setting(outer, "scripts", "build"):
        steps.append(f"{manager} run build")
    elif setting(manifest, "scripts", "build"):
        steps += [f"cd {shlex.quote(str(folder.relative_to(root)))}", f"{manager} run build"]
    path = adapter_path("mjs")
    specifier = posixpath.relpath(entry, posixpath.dirname(path))
    specifier = json.dumps(specifier if specifier.startswith("../") else f"./{specifier}", ensure_ascii=False)
    return Proposal(
        kind="npm",
        about="an npm package",
        folder=folder,
        engine={
            "adapter": path,
            "dir": str(root),
            "build": " && ".join(steps),
            "tools": manager.split()[:1] if steps else [],
        },
        adapter=adapter_file("mjs", str(setting(manifest, "name") or ""), entry=specifier),
    )
