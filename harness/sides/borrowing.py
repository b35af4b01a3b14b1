"""Lending an adapter or a worker to a revision that has none."""

import posixpath

from msgspec import structs

from harness.errors import HarnessError
from harness.settings.config import Project, Recipe
from harness.sides import snapshot
from harness.sides.git import is_ancestor
from harness.sides.plan import Plan
from harness.sides.snapshot import Snapshot
from harness.sides.words import repository_of

# The files beside an adapter that go wherever it goes, by its language.
_C_FILES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inc")
_NEIGHBOURS = {"": (".py", ".js", ".mjs", ".cjs"), "Rust": (".rs",), "C": _C_FILES, "C++": _C_FILES}


def is_neighbour(path: str, recipe: Recipe) -> bool:
    # Cargo would run a build.rs, which is the crate's own.
    return path.endswith(_NEIGHBOURS[recipe.language]) and posixpath.basename(path) != "build.rs"


def completed(plan: Plan, sources: list[Plan], project: Project) -> Plan:
    """A revision from before the harness was added borrows head's adapter or worker, or the checkout's."""
    adapter = plan.recipe.adapter and plan.path(plan.recipe.adapter)
    folder = posixpath.dirname(adapter) if adapter else plan.path(plan.recipe.dir)

    def needed(files: Snapshot) -> Snapshot:
        if not adapter:
            return {path: file for path, file in files.items() if path.startswith(f"{folder}/")}
        beside = {path: file for path, file in files.items() if posixpath.dirname(path) == folder}
        return {
            path: file
            for path, file in beside.items()
            if is_neighbour(path, plan.recipe) and adapter in files
        }

    if folder == "." or needed(plan.files):
        return plan
    # What a change deletes stays deleted: with base's files, head would be measured on base's code.
    never_had = (adapter and plan.side.label.startswith("git+")) or plan is sources[0]
    if not never_had and needed(sources[0].files) and not _precedes(plan, sources[0]):
        if adapter:
            raise HarnessError(
                f"'{plan.side.label}' has lost the adapter {adapter}. Restore it, or name its new place in "
                f"{project.file}."
            )
        return plan
    lent = next(filter(None, (needed(source.files) for source in reversed(sources))), None)
    lent = lent or needed(snapshot.of_worktree(repository_of(project, plan.side.label)))
    if lent:
        return structs.replace(plan, files=snapshot.without_hidden(lent | plan.files), borrowed=True)
    if adapter:
        raise HarnessError(
            f"The adapter {adapter} is in neither revision nor the checkout (or git ignores it). "
            f"Correct it in {project.file}."
        )
    return plan


def _precedes(plan: Plan, other: Plan) -> bool:
    return bool(plan.side.commit) and is_ancestor(plan.origin, plan.side.commit, other.side.commit or "HEAD")
