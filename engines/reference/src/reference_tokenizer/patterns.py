"""Regular expressions that match what those of `tokenizers` match."""

from __future__ import annotations

import re
from typing import Any, Final

import regex

from reference_tokenizer.alignment import Span
from reference_tokenizer.unicode.properties import UNASSIGNED, Translation

# Escapes and operators that Oniguruma, which runs the patterns of a tokenizer.json, reads differently.
_OTHER_DIALECT: Final = re.compile(
    r"\\[^\WpPsSdDrntfvuAx_]|\\x[^0-7]|\[:|&&|--|\|\||~~|[\d,]\}\+|\(\?[a-z]*[ms]"
)
_ESCAPED_SYMBOL_OR_PROPERTY: Final = re.compile(r"\\\W|\\[pP]\{\w+\}")


def _hide_if_too_new(char: str) -> str:
    """Swap a character that only `regex` knows for one that Unicode will never assign."""
    return "\uffff" if char in UNASSIGNED and not regex.match(r"\p{Cn}", char) else char


_HIDE_NEW_CHARACTERS: Final = Translation(_hide_if_too_new)


class Pattern:
    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled

    def spans(self, text: str) -> list[Span]:
        spans: list[Span] = [match.span() for match in self._compiled.finditer(self._subject(text))]
        for start, end in spans:
            if start == end:
                raise NotImplementedError(
                    f"a pattern that matches the empty string: {self._compiled.pattern}"
                )
        return spans

    def matches(self, text: str) -> list[str]:
        if not self._compiled.groups and self._subject(text) == text:
            matches: list[str] = self._compiled.findall(text)
            if all(matches):
                return matches
        return [text[start:end] for start, end in self.spans(text)]

    def _subject(self, text: str) -> str:
        return text


class UnicodePattern(Pattern):
    """A pattern that asks `regex` for the properties of characters."""

    def __init__(self, source: str) -> None:
        super().__init__(regex.compile(source, regex.V1 | regex.MULTILINE))

    def _subject(self, text: str) -> str:
        return text if text.isascii() else text.translate(_HIDE_NEW_CHARACTERS)


def plain(source: str) -> Pattern:
    """A pattern that spells out its characters. The standard library runs those faster."""
    return Pattern(re.compile(source))


def literal(text: str) -> Pattern:
    return plain(re.escape(text))


def from_oniguruma(source: str) -> Pattern:
    foreign = _OTHER_DIALECT.search(_ESCAPED_SYMBOL_OR_PROPERTY.sub("_", source))
    if foreign:
        raise NotImplementedError(f"the syntax {foreign.group()} in the pattern {source}")
    try:
        return UnicodePattern(source)
    except regex.error as error:
        raise NotImplementedError(f"the pattern {source}: {error}") from error
