"""The one place where a result loses its secrets, before it is judged, stored or shown.

Every text in it is cleaned, so a new field needs no thought. Those listed here are treated more gently.
"""

import glob
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any, Literal, TypeVar, cast, get_origin

from msgspec import Struct, structs

from harness.runs.model import ALL_METRICS, Run
from harness.runs.names import matches
from harness.system.redaction import clean

T = TypeVar("T")
_Role = Literal["log", "name", "quoted"]
_Text = str | tuple[str, str]  # or an item of a dictionary, whose key may tell that the value is secret

# Hashes, versions and times, which the harness wrote itself.
_OWN = {"commit", "id", "first_bad", "last_good", "hash", "digests", "plan", "workload", "created", "date"}
# These tell things apart.
_NAMES = {"name", "title", "label", "engine", "metric", "unit", "context", "package"}
# A branch or a version in these may well be some variable's value too.
_QUOTED = {"options", "accepted", "commands", "subject", "python", "packages", "machine", "headline"}


def cleaned(result: T) -> T:
    """A run, a record, or any other structure. One with nothing to hide is returned itself."""
    found = defaultdict[_Role, set[_Text]](set)
    for role, texts in _texts([result], "log"):
        found[role].update(texts)
    changes = {role: dict(_changes(role, list(texts))) for role, texts in found.items()}
    if not any(changes.values()):
        return result
    new = _rewritten(result, "log", changes)
    if isinstance(result, Run):
        new.accepted = _accepted(result, new)
    return cast(T, new)


@cache
def _roles(kind: type[Struct]) -> dict[str, _Role]:
    return {
        field.name: "name" if field.name in _NAMES else "quoted" if field.name in _QUOTED else "log"
        for field in structs.fields(kind)
        if field.name not in _OWN and get_origin(field.type) is not Literal
        if field.type not in (bool, int, float, list[list[float]])
    }


def _texts(values: list[Any], role: _Role) -> Iterator[tuple[_Role, list[_Text]]]:
    """A field of all the structures at a time, since a run may have a hundred thousand cases."""
    kinds = set(map(type, values))
    for kind in kinds:
        alike: list[Any] = values if len(kinds) == 1 else [value for value in values if type(value) is kind]
        if issubclass(kind, str):
            yield role, alike
        elif issubclass(kind, Struct):
            for field, its_role in _roles(kind).items():
                yield from _texts(list(map(attrgetter(field), alike)), its_role)
        elif issubclass(kind, list | tuple):
            yield from _texts(list(chain.from_iterable(alike)), role)
        elif issubclass(kind, dict):
            items = list(chain.from_iterable(map(dict.items, alike)))
            yield role, [item for item in items if isinstance(item[1], str)]
            yield from _texts([item for item in items if not isinstance(item[1], str)], "name")


def _changes(role: _Role, texts: list[_Text]) -> Iterator[tuple[_Text, _Text]]:
    lines = [text if isinstance(text, str) else ": ".join(text) for text in texts]
    for text, old, new in zip(
        texts, lines, clean(lines, logs=role == "log", names=role == "name"), strict=True
    ):
        if new != old and old not in ALL_METRICS:
            key, _, value = new.partition(": ")
            yield text, new if isinstance(text, str) else (key, value)


def _rewritten(value: Any, role: _Role, changes: Mapping[_Role, Mapping[_Text, _Text]]) -> Any:
    if isinstance(value, str):
        return changes[role].get(value, value)
    if isinstance(value, Struct):
        roles = _roles(type(value)).items()
        return structs.replace(value, **{f: _rewritten(getattr(value, f), r, changes) for f, r in roles})
    if isinstance(value, list | tuple):
        return type(value)(_rewritten(part, role, changes) for part in value)
    if isinstance(value, dict):
        items: list[Any] = [
            changes[role].get(item, item) if isinstance(item[1], str) else _rewritten(item, "name", changes)
            for item in value.items()
        ]
        return dict(items)
    return value


def _accepted(old: Run, new: Run) -> list[str]:
    """A glob that no longer matches the same cases gives way to their names."""
    names = [(before.name, after.name) for before, after in zip(old.cases, new.cases, strict=True)]
    globs: list[str] = []
    for given, shown in zip(old.accepted, new.accepted, strict=True):
        meant = [after for before, after in names if matches(before, [given])]
        same = meant == [after for _, after in names if matches(after, [shown])]
        globs += [shown] if same else map(glob.escape, meant)
    return globs
