"""Decomposition and composition (UAX #15), keeping track of where each character came from.

Unicode never changes how an assigned character normalizes. So `unicodedata` is right about every
character that `tokenizers` knows, and the others are left alone.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Final

from reference_tokenizer.alignment import Rewritten
from reference_tokenizer.unicode.properties import NORMALIZABLE, Translation


def combining_class(char: str) -> int:
    return unicodedata.combining(char) if char in NORMALIZABLE else 0


CANONICAL: Final = Translation(
    lambda char: unicodedata.normalize("NFD", char) if char in NORMALIZABLE else char
)
COMPATIBLE: Final = Translation(
    lambda char: unicodedata.normalize("NFKD", char) if char in NORMALIZABLE else char
)

_CLASSES: Final = Translation(lambda char: chr(combining_class(char)))
_RUN_OF_MARKS: Final = re.compile(r"[^\x00]{2,}")


def decompose(text: str, decompositions: Translation) -> Rewritten:
    """Expand each character, then put each run of marks in the order of their combining classes."""
    result = Rewritten()
    for char in text:
        result.replace(1, decompositions[ord(char)])
    classes = result.text().translate(_CLASSES)
    for run in _RUN_OF_MARKS.finditer(classes):
        start, end = run.span()
        order = sorted(range(start, end), key=classes.__getitem__)
        result.chars[start:end] = [result.chars[index] for index in order]
        result.consumed[start:end] = [result.consumed[index] for index in order]
    return result


def decompose_text(text: str, decompositions: Translation) -> str:
    """The text of `decompose`, sooner: most text has no marks to put in order."""
    expanded = text.translate(decompositions)
    if _RUN_OF_MARKS.search(expanded.translate(_CLASSES)):
        return decompose(text, decompositions).text()
    return expanded


def compose(decomposed: Rewritten) -> Rewritten:
    """Join each character to the last starter, if they have a composite and nothing between blocks them."""
    result = Rewritten()
    starter = -1
    highest_between = -1
    for char, consumed in zip(decomposed.chars, decomposed.consumed):
        char_class = ord(_CLASSES[ord(char)])
        if starter >= 0 and highest_between < char_class:
            composite = unicodedata.normalize("NFC", result.chars[starter] + char)
            if len(composite) == 1 and composite in NORMALIZABLE:
                result.chars[starter] = composite
                result.consumed[starter] += consumed
                continue
        if char_class == 0:
            starter, highest_between = len(result.chars), -1
        else:
            highest_between = char_class
        result.chars.append(char)
        result.consumed.append(consumed)
    return result
