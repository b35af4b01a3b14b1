"""What every format says of a difference in output."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher

from harness.phrases import clip
from harness.runs.model import Difference

_OTHER_SIDE = {"base": "head", "head": "base", "reference": "engine", "engine": "reference"}
_BLANK_LETTERS = "\u034f\u17b4\u17b5\u2800\u3164\uffa0"
# Hangul letters that join into syllables, and variation selectors.
_JOINING = (range(0x1100, 0x1200), range(0x180B, 0x1810), range(0xFE00, 0xFE10), range(0xE0100, 0xE01F0))


def visible(text: str) -> str:
    """With an escape for each character that cannot be seen, or cannot be told from its neighbour."""
    return "".join(ascii(character)[1:-1] if _hides(character) else character for character in text)


def _hides(character: str) -> bool:
    category = unicodedata.category(character)
    if category[0] in "CZ" or category in ("Mn", "Me"):
        return character != " "
    twin = not unicodedata.is_normalized("NFC", character)  # such as the ohm sign and omega
    return twin or character in _BLANK_LETTERS or any(ord(character) in block for block in _JOINING)


def _quoted(text: str, length: int) -> str:
    return '"' + visible(clip(text, length).replace("\\", "\\\\")) + '"'


def gist(found: Difference) -> str:
    return f"{found.differing:,} of {found.total:,} inputs differ"


def facts(found: Difference, sides: tuple[str, str] = ("base", "head")) -> dict[str, str]:
    """Each under its label. Those that are not known are left out."""
    at = "" if found.position is None else f", at position {found.position:,}"
    whole = _quoted(found.original, 160) if found.original else ""
    place = f"line {found.line:,} of {found.corpus}" if found.line else ""
    shown = {
        "field": visible(found.field) + at,
        "call": visible(found.call),
        "input": ", ".join(_quoted(text, 600) for text in found.texts or [found.input]),
        "from": ": ".join(filter(None, (visible(place), whole))),
    }
    for index, (label, output) in enumerate(zip(sides, (found.base, found.head), strict=True)):
        shown[label] = visible(output)
        if found.tokens:
            shown[f"{label} tokens"] = (
                " ".join(_quoted(token, 40) for token in found.tokens[index]) or "(none)"
            )
    return {label: text for label, text in shown.items() if text}


def marked(label: str, shown: Mapping[str, str]) -> list[tuple[str, bool]]:
    """A fact in parts, each with whether the other side's differs there. A word or an id is never split."""
    side, space, rest = label.partition(" ")
    other = shown.get(_OTHER_SIDE.get(side, side) + space + rest, "")
    own, others = (re.findall(r"\w+|\W", clip(text, 1000)) for text in (shown[label], other))
    steps = SequenceMatcher(None, own, others, autojunk=False).get_opcodes()
    parts = [("".join(own[start:stop]), action != "equal") for action, start, stop, _, _ in steps]
    if len(parts) > 3 and parts[-1] == ("…", False):
        # After an earlier difference, the sides were only cut at different places.
        parts[-2] = (parts[-2][0], False)
    return parts


def labelled(shown: Mapping[str, str]) -> list[str]:
    width = max(map(len, shown), default=0)
    return [f"{label:{width}}  {text}" for label, text in shown.items()]
