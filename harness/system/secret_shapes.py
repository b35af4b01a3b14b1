"""Finding the secrets that show by their shape, or by the name before them.

Kingfisher's catalogue knows each provider's tokens. It is made to raise few alarms in source code, so it
passes over headers, passwords and tokens that are slightly off; the few general rules here take those.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from harness.system.cache import root

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

Span = tuple[int, int]

URL_USER = re.compile(r"://([^/\s]{1,2000})@")
# Names are matched against lower case, which is many times quicker than ignoring it.
_ASSIGNED = r"""(?:\\?["'])? ?[:=] *(?:b?\\?["'])?"""
_QUOTED = r"""[^\n"'\\]+(?:' and '[^\n']+)?"""  # a note on a difference gives both sides' values
_AFTER_A_NAME = [
    re.compile(pattern)
    for pattern in (
        rf"""(?:authorization|cookie){_ASSIGNED}(?:(?:bearer|basic|token) +)?([^\s"'\\:][^\n"'\\]*)""",
        # To a tokenizer, `token` and `key` are everyday words. They count only in company,
        r"(?:(?:api|access|auth|private|secret|security|session|refresh)[-_]?(?:key|token)"
        rf"""|secret|passw(?:or)?d|passphrase|credential){_ASSIGNED}((?<=["']){_QUOTED}|[^\s"'\\&:]+)""",
        r"""[?&][\w-]{0,40}(?:token|key|sig|signature)=([^&\s"']+)""",
        # or before what is no word.
        rf"(?:(?:token|key){_ASSIGNED}|bearer +)(?=[a-z_.~+-]{{0,40}}\d)([\w.~+-]{{16,}}[\w.~+/=-]*)",
    )
]
# The tokens that a tokenizer's CI job holds, whatever their length and alphabet.
_KNOWN = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"_(?:(?<=hf_)|(?<=gh[opsur]_))([A-Za-z0-9]{20,})",
        r"(?:github_pat_|glpat-)([\w-]{20,})",
        r"A[KS]IA([A-Z0-9]{16})",
        r"\.eyJ([\w.-]{16,})",  # a signed web token, after its header
        r"PRIVATE KEY-----(?:\s|\\n)*+((?:[A-Za-z0-9+/=]{16,}+(?:\s|\\n)*+)+)",  # also one that is cut off
    )
]
_AFTER_ANY_PREFIX = re.compile(r"[_-]([A-Za-z0-9]{32,})")
_BESIDE_A_CUT = re.compile(r"(?<=…)[\w-]{8,}|(?<![\w-])[\w-]{8,}+(?=…)", re.ASCII)
_LONG_WORD = re.compile(r"[\w-]{20,}", re.ASCII)
_JUMBLE = re.compile(r"\d[A-Za-z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z]")  # rare in a name, common in a token
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SPOKEN = re.compile(r"(?=...)[^aeiouy]{0,3}(?:[aeiouy]{1,3}+[^aeiouy]{0,4}+)+", re.IGNORECASE)
_HASH = re.compile(r"[0-9a-f-]+")
_APART = bytes(code if re.match(rb"[\w-]", bytes([code])) else ord(" ") for code in range(256))
# Some of the catalogue's rules take quadratic time, so it sees the text a window at a time.
_WINDOW = 12_000
_OVERLAP = 4_000


def by_general_rules(text: str) -> Iterator[Span]:
    lower = _plain(text).lower().decode()
    for patterns, searched in (((URL_USER, *_KNOWN), text), (_AFTER_A_NAME, lower)):
        yield from (found.span(1) for pattern in patterns for found in pattern.finditer(searched))
    yield from (found.span(1) for found in _AFTER_ANY_PREFIX.finditer(text) if _is_jumbled(found[1], 3))
    if "…" in text:
        # What is left of a token in an excerpt matches no pattern.
        yield from (found.span() for found in _BESIDE_A_CUT.finditer(text) if _is_jumbled(found[0]))


def by_catalogue(text: str, names: bool) -> Iterator[Span]:
    """Loading the catalogue takes longer than most commands, so text that can hold no token is spared it."""
    for start in range(0, len(text), _WINDOW):
        window = text[start : start + _WINDOW + _OVERLAP]
        suspects = filter(_is_jumbled, set(_LONG_WORD.findall(window)))
        if any(not (names and _reads_as_a_name(word)) for word in suspects):
            plain = _plain(window)
            # Many rules want a space or a quote after the token, where a log has a bracket or a full stop.
            for view in (plain, plain.translate(_APART)):
                for place in (finding.location for finding in _scanner().scan(view) if finding.visible):
                    yield start + place["start_offset"], start + place["end_offset"]


def _reads_as_a_name(word: str) -> bool:
    """Such as BenchmarkGPT2EncodeBatch-16, where little is left once the syllables are gone."""
    pieces = _PIECE.findall(word)
    return sum(1 if piece.isdigit() else len(piece) for piece in pieces if not _SPOKEN.fullmatch(piece)) < 7


def _is_jumbled(word: str, times: int = 2) -> bool:
    return len(_JUMBLE.findall(word)) >= times and not _HASH.fullmatch(word)


def _plain(text: str) -> bytes:
    """One byte a character, so that places in it are places in the text. NULs would pass for UTF-16."""
    return text.encode("ascii", "replace").replace(b"\0", b" ")


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(cache_dir=root() / "patterns"), base64=False)
