"""Counts, lists and long texts, as they stand in a sentence."""

import re
from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_of(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def tail(log: str, length: int) -> str:
    """A traceback or a build log ends with its cause."""
    log = log.strip()
    return log if len(log) <= length else "…" + log[1 - length :]


def cause(log: str) -> str:
    """A log in one line. A failed build ends with its exit status, after the error itself."""
    lines = log.strip().split("\n")
    errors = [line for line in lines[-30:] if re.match(r"\s*[\w.]*(error|exception)\b", line, re.IGNORECASE)]
    return clip((errors or lines)[-1].strip(), 200)
