"""SentencePiece's precompiled normalizer: a double-array trie from UTF-8 text to its replacement."""

from __future__ import annotations

import struct
from typing import Final

import regex

from reference_tokenizer.alignment import Aligned, Rewritten
from reference_tokenizer.normalizers import Normalizer
from reference_tokenizer.unicode.properties import NEWER_MARKS, UNASSIGNED, Translation

# Flags are matched apart, with what extends them, because `\X` counts back over every flag before it.
_GRAPHEME: Final = regex.compile(r"\p{GCB=RI}{1,2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*|\X")
# `tokenizers` looks up a grapheme of up to this many bytes whole, and a longer one by character.
_SHORT_GRAPHEME: Final = 5

# The fields of a unit of the trie.
_LABEL: Final = 0x800000FF
_HAS_LEAF: Final = 0x100
_WIDE_OFFSET: Final = 0x200
_LEAF_VALUE: Final = 0x7FFFFFFF


def _hide_if_too_new(char: str) -> str:
    """A mark that only `regex` knows must not extend a grapheme."""
    is_too_new = char in UNASSIGNED and char not in NEWER_MARKS and regex.match(r"\p{M}", char)
    return "\uffff" if is_too_new else char


_HIDE_NEW_MARKS: Final = Translation(_hide_if_too_new)


def _children_offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & _WIDE_OFFSET else 0)


class Precompiled(Normalizer):
    def __init__(self, charsmap: bytes) -> None:
        trie_size = int.from_bytes(charsmap[:4], "little")
        self._units: tuple[int, ...] = struct.unpack_from(f"<{trie_size // 4}I", charsmap, 4)
        self._replacements = charsmap[4 + trie_size :]
        self._by_character = Translation(self._replace_character)

    def normalize(self, text: str) -> str:
        if text.isascii() and "\r\n" not in text:  # then every character is a grapheme
            return text.translate(self._by_character)
        return "".join([replacement for _, replacement in self._edits(text)])

    def trace(self, source: Aligned) -> Aligned:
        result = Rewritten()
        for length, replacement in self._edits(source.text):
            result.replace(length, replacement)
        return result.align(source)

    def _edits(self, text: str) -> list[tuple[int, str]]:
        """The text from left to right, as the length of a part and what replaces it."""
        edits = []
        end = 0
        for match in _GRAPHEME.findall(text.translate(_HIDE_NEW_MARKS)):
            start, end = end, end + len(match)
            grapheme = text[start:end]
            is_short_cluster = len(grapheme) > 1 and len(grapheme.encode()) <= _SHORT_GRAPHEME
            replacement = self._look_up(grapheme) if is_short_cluster else None
            if replacement is not None:
                edits.append((len(grapheme), replacement))
            else:
                for char in grapheme:
                    edits.append((1, self._by_character[ord(char)]))
        return edits

    def _replace_character(self, char: str) -> str:
        replacement = self._look_up(char)
        return char if replacement is None else replacement

    def _look_up(self, text: str) -> str | None:
        """The replacement for the shortest key that `text` starts with. The rest of `text` is lost."""
        node = _children_offset(self._units[0])
        for byte in text.encode():
            node ^= byte
            unit = self._units[node]
            if byte == 0 or unit & _LABEL != byte:
                return None
            node ^= _children_offset(unit)
            if unit & _HAS_LEAF:
                start = self._units[node] & _LEAF_VALUE
                return self._replacements[start : self._replacements.index(0, start)].decode()
        return None
