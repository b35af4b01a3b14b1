"""Percentages and durations as users type them."""

import re

from harness.errors import HarnessError

_NUMBER = r"\s*(\d+\.?\d*|\.\d+)\s*"
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}


def percentage(text: str) -> float:
    # A bare 0.05 could mean 5% or 0.05%, so the sign is required.
    match = re.fullmatch(rf"{_NUMBER}%\s*", text)
    if not match or not float(match[1]):
        raise HarnessError(f"'{text}' is not a threshold. Give a percentage above zero, such as 2%.")
    return float(match[1]) / 100


def duration(text: str) -> float:
    match = re.fullmatch(rf"{_NUMBER}(s|m|min|h|)\s*", text)
    if not match or not float(match[1]):
        raise HarnessError(f"'{text}' is not a budget. Give a time above zero, such as 90s or 5m.")
    return float(match[1]) * _SECONDS[match[2]]
