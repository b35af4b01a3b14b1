"""The words and marks that every format shares."""

import math
import re

from harness.comparison.model import Row
from harness.phrases import cause
from harness.render import numbers
from harness.runs.model import Side

# A verdict is told by its mark and its word, so colour is never needed.
MARKS: dict[str, str] = {
    "failed": "✕",
    "output-changed": "≠",
    "regressed": "▲",
    "inconclusive": "?",
    "broken": "!",
    "removed": "−",
    "improved": "▼",
    "added": "+",
    "unchanged": "=",
    "unsupported": "∅",
}

# Controls other than tab and newline, lone surrogates, and characters that reorder the text around them.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, length: int) -> str:
    """Cut in the middle: names that are alike differ at their ends."""
    kept = (length - 1) // 2
    return text if len(text) <= length else f"{text[:kept]}…{text[-kept:]}"


def blocks(row: Row) -> bool:
    return row.flagged and not row.accepted


def is_flagged(row: Row) -> bool:
    return row.flagged or row.suspect


def is_undecided(row: Row) -> bool:
    """Inconclusive, with no sign of a regression. A short budget leaves many, so they come after findings."""
    return row.verdict == "inconclusive" and not row.suspect


def side_name(side: Side) -> str:
    """A full commit hash is shortened, and any other label stays as typed."""
    name = side.commit[:10] if side.label == side.commit else side.label
    return f"{name} ({', '.join(side.changes)})" if side.changes else name


def row_ratio(row: Row) -> float | None:
    """To sort and to plot by: growth from zero is beyond any ratio."""
    return math.inf if row.ratio is None and row.base == 0 and row.head else row.ratio


def row_change(row: Row) -> str:
    return "from 0" if row_ratio(row) == math.inf else numbers.change(row.ratio)


def row_figures(row: Row) -> str:
    return f"{row.metric} {row_change(row)} {numbers.interval(row.interval, row.ratio)}".strip()


def describe_row(row: Row) -> str:
    said = f"{row.verdict} {cause(row.detail)}" if row.base is None else row_figures(row)
    return printable(f"{row.name}: {said}".strip())


def caveat(row: Row) -> str:
    """What a reader must know besides the verdict."""
    if row.unreached:
        return "not measured"
    if row.negligible:
        return "too small to count"
    hidden = ""
    if row.could_hide is not None:
        size = numbers.change(1 + row.could_hide, row.ratio).lstrip("+-")
        hidden = f"not settled, may be {size} better" if row.could_hide < 0 else f"may be {size} worse"
    return ", ".join(filter(None, ["accepted" * row.accepted, "suspect" * row.suspect, hidden]))
