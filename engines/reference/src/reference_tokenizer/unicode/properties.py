"""Properties of single characters.

The crates behind `tokenizers` carry several versions of Unicode between them, so each property comes
from a table of its own and not from `unicodedata`.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import Final

from reference_tokenizer.unicode import tables


class CharacterSet:
    def __init__(self, table: str) -> None:
        # Each range adds its start and its end, so a member has an odd number of bounds up to it.
        self._bounds: list[int] = []
        for entry in table.split():
            first, _, last = entry.partition("-")
            self._bounds += [int(first, 16), int(last or first, 16) + 1]

    def __contains__(self, char: str) -> bool:
        return bisect_right(self._bounds, ord(char)) % 2 == 1

    def as_ranges(self) -> str:
        """The members, as written between the brackets of a regular expression."""
        firsts, ends = self._bounds[::2], self._bounds[1::2]
        return "".join([f"\\U{first:08x}-\\U{end - 1:08x}" for first, end in zip(firsts, ends)])


class Translation(dict[int, str]):
    """A table for `str.translate` that calls `rule` once for each character that it meets."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        super().__init__()
        self._rule = rule

    def __missing__(self, code: int) -> str:
        replacement = self[code] = self._rule(chr(code))
        return replacement


UNASSIGNED: Final = CharacterSet(tables.UNASSIGNED)
NEWER_MARKS: Final = CharacterSet(tables.NEWER_MARKS)
CONTROL: Final = CharacterSet(tables.CONTROL)
NONSPACING: Final = CharacterSet(tables.NONSPACING)
MARKS: Final = CharacterSet(tables.MARKS)
NORMALIZABLE: Final = CharacterSet(tables.NORMALIZABLE)
PUNCTUATION: Final = CharacterSet(tables.PUNCTUATION)
NUMERIC: Final = CharacterSet(tables.NUMERIC)
# What BERT surrounds with spaces. It leaves out 2b820-2b91f, as `tokenizers` does.
IDEOGRAPHS: Final = CharacterSet(
    "3400-4dbf 4e00-9fff f900-faff 20000-2a6df 2a700-2b81f 2b920-2ceaf 2f800-2fa1f"
)

# Unicode's White_Space. `str.isspace` also accepts the separators 1c-1f.
WHITESPACE: Final = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)

_NEWER_LOWERCASE: Final = dict([entry.split(":") for entry in tables.NEWER_LOWERCASE.split()])


def lowercase(char: str) -> str:
    newer = _NEWER_LOWERCASE.get(f"{ord(char):x}")
    return char.lower() if newer is None else chr(int(newer, 16))
