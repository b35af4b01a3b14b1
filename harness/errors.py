"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class HarnessError(Exception):
    """The harness cannot do its job. The message names the cause, then the remedy; the exit status is 2."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them all."""
    known = sorted(choices)
    if close := get_close_matches(word, known, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(known)}."
