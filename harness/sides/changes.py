"""What differs between two revisions' files, as far as a comparison cares."""

import re
from collections.abc import Callable, Collection
from functools import partial

from harness.errors import HarnessError
from harness.phrases import first_of
from harness.runs.names import matches
from harness.settings.config import Project
from harness.sides.plan import Plan
from harness.sides.snapshot import differing, identities
from harness.system.cache import key_of

_BENCHMARK_FILE = re.compile(r"(^|/)(bench[^/]*/|[^/]*bench[^/]*$)|_test\.go$")


def _is_under(entry: str, base: Plan) -> Callable[[str], bool]:
    glob = base.path(entry)
    # A folder stands for all that it holds, and `**/` for no folder too.
    globs = [glob, "*" if glob == "." else f"{glob}/*"]
    globs += [glob.replace("**/", "") for glob in globs]
    return partial(matches, globs=list(dict.fromkeys(globs)))


def _met(paths: list[str], files: Collection[str], base: Plan) -> dict[str, bool]:
    """Whether each entry matches a file that no entry with `!` leaves out."""
    left_out = [_is_under(entry[1:], base) for entry in paths if entry.startswith("!")]
    return {
        entry: any(not any(out(file) for out in left_out) for file in filter(_is_under(entry, base), files))
        for entry in paths
        if not entry.startswith("!")
    }


def _idle(paths: list[str], base: Plan, head: Plan) -> list[str]:
    """The entries that match no file, as a misspelt one does."""
    return [entry for entry, met in _met(paths, base.files | head.files, base).items() if not met]


def nothing_relevant_differs(base: Plan, head: Plan, project: Project) -> bool:
    paths = project.config.paths
    if not paths or not (base.is_source and head.is_source):
        return False
    if not any(_met(paths, base.files | head.files, base).values()):
        raise HarnessError(
            f"'paths' in {project.file} matches no file, so every change would pass. Correct it."
        )
    # The plans are those of one table, and the project may have another.
    pairs: list[tuple[object, ...]] = [
        (base.recipe, head.recipe),
        (base.command, head.command),
        *(tuple(pair.values()) for pair in project.differing.values()),
    ]
    if any(pair[0] != pair[-1] for pair in pairs):
        return False
    changed = differing(base.files, head.files)
    for listed in project.held(lambda held: held.config.paths):
        met = _met(listed, changed, base)
        if not met or any(met.values()) or _idle(listed, base, head):
            return False
    return True


def benchmarks_digest(plan: Plan) -> str:
    """Changes with the files that look like benchmarks, and with how they are built and run."""
    files = {path: file for path, file in plan.files.items() if _BENCHMARK_FILE.search(path)}
    return key_of(identities(files), plan.command)


def notes_on(base: Plan, head: Plan, project: Project) -> list[str]:
    notes = [
        f"{plan.side.label} has no adapter or benchmarks of its own, and borrowed them."
        for plan in (base, head)
        if plan.borrowed
    ]
    if not (base.is_source and head.is_source):
        return notes
    if idle := _idle(project.config.paths, base, head):
        notes.append(f"No file matches {first_of(idle, 5)} in 'paths', so no change is skipped. Correct it.")
    notes += project.notes
    changed = differing(base.files, head.files)
    if base.command:
        if benchmarks := sorted(filter(_BENCHMARK_FILE.search, changed)):
            notes.append(f"The benchmarks may differ between the revisions: {first_of(benchmarks, 5)}.")
    elif base.recipe.adapter and base.path(base.recipe.adapter) in changed:
        notes.append("The adapter differs between the revisions. Each side used its own.")
    return notes
