"""From options, as a command or a caller in Python gives them, to what the pipeline takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from harness.errors import HarnessError, suggestion

if TYPE_CHECKING:
    from harness.pipeline.request import Request

Word = str | os.PathLike[str]
Words = Word | Iterable[Word]  # of an option that can be repeated
Settings = Mapping[str, Words] | Words  # by key, or as KEY=VALUE
Aspect = Literal["time", "memory", "output"]
Size = Literal["pr", "full"]


def make_request(budget: str | None, **options: Any) -> Request:
    from harness.pipeline.request import Request
    from harness.settings.config import find_project
    from harness.settings.quantities import duration

    seconds = None if budget is None else duration(budget)
    return Request(project=find_project(options["config"]), budget=seconds, **options)


def word(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def optional(value: object) -> str | None:
    return None if value is None else word(value)


def words(values: Words | None) -> tuple[str, ...]:
    """One string is one word, and not its letters."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(word, values))
    return () if values is None else (word(values),)


def path(name: str, value: Word | None) -> Path | None:
    if value == "":  # it would mean the working directory
        raise HarnessError(f"`{name}` is empty. Give a path.")
    return None if value is None else Path(word(value))


def settings(name: str, given: Settings) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        return tuple(f"{key}={value}" for key, values in given.items() for value in words(values))
    if isinstance(given, str) and ("=" not in given or given.partition("=")[2].startswith("=")):
        raise HarnessError(
            f"`{name}` changes a side's settings, as --{name} does. Give the side '{given}' by position."
        )
    return words(given)


def check_choice(name: str, values: Iterable[str], choices: Iterable[str]) -> None:
    for value in values:
        if value not in choices:
            raise HarnessError(f"There is no {name} '{value}'. {suggestion(value, choices)}")
