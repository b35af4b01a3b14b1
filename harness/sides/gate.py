"""A change cannot loosen the gate that judges it: of the revisions' settings, the stricter hold."""

import math
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from harness.errors import HarnessError
from harness.runs.names import matches
from harness.settings.config import (
    CONFIG_NAME,
    NATIVE_KEYS,
    Command,
    Config,
    Project,
    Recipe,
    config_places,
    read_config,
)
from harness.settings.quantities import duration
from harness.sides.versions import Versions
from harness.sides.words import Buildable, Revision, Worktree

Table = Recipe | Command

_UNTIL_MERGED = f"Head's settings apply once they are merged, or with `--accept {CONFIG_NAME}`."


def gated(project: Project, sides: Sequence[Buildable], accepted: Sequence[str] = ()) -> Project:
    """The checkout's project, with what the two revisions' own settings add to it."""
    sources = [side for side in sides if isinstance(side, Revision | Worktree)]
    if len(sources) != 2 or project.repository is None:
        return project
    old, new = (Versions(project.repository, s.commit if isinstance(s, Revision) else "") for s in sources)
    waived = matches(CONFIG_NAME, accepted)
    if not (waived and project.file):
        project = _in_place(project, old, new)
    if (base := _as_of(project, old)) is None:
        return project
    head = _as_of(project, new) or project
    tables, pairs = _tables(project, base, head, old, new, waived)
    labels = [source.label for source in sources]
    differing = {name: dict(zip(labels, pair, strict=True)) for name, pair in pairs.items()}
    project = structs.replace(project, config=project.config.with_tables(tables), differing=differing)
    if base.file and base.config != head.config:
        rule = ", and that was accepted." if waived else f", so the stricter settings apply. {_UNTIL_MERGED}"
        project = structs.replace(project, notes=(f"{base.file.name} differs between the revisions{rule}",))
    if waived:
        return project
    project = structs.replace(project, revisions=(base, head), accepted=tuple(accepted))
    config = structs.replace(
        project.config,
        python=project.held(lambda held: held.config.python)[0],
        budget=max(project.held(lambda held: held.config.budget), key=_seconds),
    )
    if base.config.engine and base.config.engine.name:  # another folder could take over that name
        config = structs.replace(config, engines=project.held(lambda held: held.config.engines)[0])
    return structs.replace(project, config=config)


def _in_place(project: Project, old: Versions, new: Versions) -> Project:
    """Base's harness.toml serves where the checkout has lost it, or where head hides it with a nearer one."""
    for file in () if project.named else config_places():
        if file == project.file and (old.holds(file) or not new.holds(file)):
            break
        if old.holds(file):
            fate = "is hidden by a new one" if file.exists() else "is not in the checkout"
            note = f"Base's {CONFIG_NAME} {fate}, and was used for both sides."
            found = Project(Config(), file.parent, file, project.repository, notes=(note,))
            return _as_of(found, old) or project
    return project


def _as_of(project: Project, versions: Versions) -> Project | None:
    """None if the revision has no settings that work, and so no gate to loosen."""
    if project.file is None or not (project.named or versions.holds(project.file)):
        return None
    try:
        config = read_config(versions.locate(project.file))
    except HarnessError:
        return None
    return structs.replace(project, config=config, locate=versions.locate)


def _seconds(budget: str | float) -> float:
    return math.inf if budget == "" else duration(str(budget))


def _tables(
    project: Project, base: Project, head: Project, old: Versions, new: Versions, waived: bool
) -> tuple[dict[str, Table], dict[str, tuple[Table, Table]]]:
    """The tables that are measured, and base's and head's version of those that differ."""
    tables, before, after = (held.config.tables() for held in (project, base, head))
    if before == after:
        return tables, {}
    if lost := before.keys() - after.keys():
        if waived and after:
            before = {name: table for name, table in before.items() if name not in lost}
            tables = {name: tables.get(name, table) for name, table in after.items()}
        else:
            tables = {name: table for name, table in tables.items() if name in before}
    pairs = {}
    for name, table in before.items():
        if name not in after:
            pairs[name] = table, table
        elif table != after[name]:
            pairs[name] = (table, after[name]) if waived else _held(table, after[name], base.folder, old, new)
    return before | tables, pairs


def _held(before: Table, after: Table, folder: Path, old: Versions, new: Versions) -> tuple[Table, Table]:
    def moved(name: str) -> bool:
        """Pointing a setting at other files, while base's stay, would leave base's unmeasured."""
        was, now = (folder / (getattr(recipe, name) or ".") for recipe in (before, after))
        gone = old.under(was) - new.under(was)
        return not new.under(was) or bool(gone & new.under(now))

    # Head is built in its own way, and then run as base is.
    own = ["requires", "build", *filter(moved, ("install", "dir"))]
    if isinstance(before, Recipe):
        own += ["tools", *(["adapter", "name", "worker", "imports"] if moved("adapter") else [])]
        if "adapter" in own or (isinstance(after, Recipe) and before.language == after.language):
            own += NATIVE_KEYS
    before = structs.replace(before, data=list(dict.fromkeys(before.data + after.data)))
    return before, structs.replace(before, **{name: getattr(after, name) for name in own})
