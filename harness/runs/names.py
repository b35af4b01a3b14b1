"""Matching cases by name."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from harness.errors import HarnessError, suggestion


def matches(name: str, globs: Sequence[str]) -> bool:
    return any(name == glob or fnmatchcase(name, glob) for glob in globs)


def unmatched(names: Sequence[str], globs: Sequence[str]) -> list[str]:
    return [glob for glob in globs if not any(matches(name, [glob]) for name in names)]


def check_filters(names: Sequence[str], filters: Sequence[str]) -> None:
    for glob in unmatched(names, filters):
        hint = suggestion(glob, names[:1000])
        remedy = hint if len(hint) < 200 else f"It must match a whole name, such as '{names[0]}'."
        raise HarnessError(f"--filter '{glob}' matches no case. {remedy}")
