"""GPT-2's way to spell bytes: each of the 256 has a printable character."""

from __future__ import annotations

import codecs
from typing import Any, Final


def _alphabet() -> str:
    """Printable bytes stand for themselves, and the rest take the code points from 256 up."""
    printable = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    spare = iter(range(0x100, 0x200))
    return "".join([chr(byte if byte in printable else next(spare)) for byte in range(256)])


_ALPHABET: Final = _alphabet()
# The codec takes a string as its table, which the stubs of older mypy releases do not know.
_CHARACTER_OF: Final[Any] = _ALPHABET
_BYTE_OF: Final = {ord(char): byte for byte, char in enumerate(_ALPHABET)}


def spell(text: str) -> str:
    return codecs.charmap_decode(text.encode(), "strict", _CHARACTER_OF)[0]


def spell_each(words: list[str]) -> list[str]:
    """One call to the codec for all the words costs less than one for each."""
    spelling = spell("".join(words))
    spelled = []
    start = 0
    for word in words:
        end = start + (len(word) if word.isascii() else len(word.encode()))
        spelled.append(spelling[start:end])
        start = end
    return spelled


def unspell(tokens: list[str]) -> bytes:
    """The bytes of the tokens. An added token with characters outside the alphabet is plain text."""
    try:
        return codecs.charmap_encode("".join(tokens), "strict", _BYTE_OF)[0]
    except UnicodeEncodeError:
        return tokens[0].encode() if len(tokens) == 1 else b"".join([unspell([token]) for token in tokens])


def character_of_each_byte(text: str) -> list[int]:
    """For each UTF-8 byte of the text, the index of the character that it belongs to."""
    if text.isascii():
        return list(range(len(text)))
    return [index for index, char in enumerate(text) for _ in char.encode()]
