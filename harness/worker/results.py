"""What a call returned: finishing the work that it put off, and copying it before the next call."""

from __future__ import annotations

import json
from typing import Any

_FINISHED = (int, str, float, bool, type(None))


def _listed(value: Any) -> Any:
    """Arrays and generators are lists to the driver."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


as_json = json.JSONEncoder(default=_listed, check_circular=False, separators=(",", ":")).encode


def holds_iterator(result: Any) -> bool:
    if type(result) in (list, tuple):
        return bool(result) and holds_iterator(result[0])
    return hasattr(result, "__next__")


def drain(result: Any) -> None:
    """Run the iterators in a native result to their ends."""
    if hasattr(result, "__next__"):
        result = list(result)
    if holds_iterator(result):
        for part in result:
            drain(part)


def finish(plain: Any) -> None:
    """Ask a plain result for all that it holds. A list that starts with a number is taken to be whole."""
    if isinstance(plain, dict):
        plain = list(plain.values())
    elif type(plain) not in (list, tuple) and not isinstance(plain, _FINISHED):  # a subclass may be lazy
        plain = _listed(plain)
    if isinstance(plain, (list, tuple)) and plain and not isinstance(plain[0], _FINISHED):
        for part in plain:
            finish(part)
