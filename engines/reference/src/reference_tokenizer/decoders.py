"""Decoders turn tokens back into text.

Each one takes its tokens in any number of calls, and looks at none of them twice. So decoding a list
and decoding a stream are the same code, and both take linear time.
"""

from __future__ import annotations

import codecs
import re
from typing import Final

from reference_tokenizer import byte_level
from reference_tokenizer.normalizers import Normalizer

REPLACEMENT_CHARACTER: Final = "\ufffd"

_BYTE_TOKEN: Final = re.compile(r"<0x([0-9A-Fa-f]{2})>")
_CLEANUPS: Final = (
    (" .", "."), (" ?", "?"), (" !", "!"), (" ,", ","), (" ' ", "'"), (" n't", "n't"),
    (" 'm", "'m"), (" do not", " don't"), (" 's", "'s"), (" 've", "'ve"), (" 're", "'re"),
)  # fmt: skip
_UNCLEAN: Final = re.compile("|".join([re.escape(unclean) for unclean, _ in _CLEANUPS]))


class Decoder:
    """The state of one decoding."""

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        raise NotImplementedError

    def is_mid_character(self) -> bool:
        return False


class Spaces(Decoder):
    """For a tokenizer with no decoder: a space between tokens."""

    def __init__(self) -> None:
        self._separator = ""

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        pieces = []
        for token in tokens:
            pieces.append(self._separator + token)
            self._separator = " "
        return pieces


class WordPiece(Decoder):
    def __init__(self, prefix: str, cleanup: bool) -> None:
        self._prefix = prefix
        self._cleanup = cleanup
        self._started = False

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        pieces = []
        for token in tokens:
            if self._started:
                token = token[len(self._prefix) :] if token.startswith(self._prefix) else " " + token
            self._started = True
            if self._cleanup and _UNCLEAN.search(token):
                for unclean, clean in _CLEANUPS:
                    token = token.replace(unclean, clean)
            pieces.append(token)
        return pieces


class Metaspace(Decoder):
    def __init__(self, marker: str, was_prepended: bool) -> None:
        self._marker = marker
        self._space = "" if was_prepended else " "

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        pieces = []
        for token in tokens:
            pieces.append(token.replace(self._marker, self._space))
            self._space = " "
        return pieces


class Replace(Decoder):
    def __init__(self, replace: Normalizer) -> None:
        self._replace = replace

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        return [self._replace.normalize(token) for token in tokens]


class ByteLevel(Decoder):
    def __init__(self) -> None:
        self._pending = b""

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        data = self._pending + byte_level.unspell(tokens)
        text, used = codecs.utf_8_decode(data, "replace", final)
        self._pending = data[used:]
        return [text]

    def is_mid_character(self) -> bool:
        return bool(self._pending)


class ByteFallback(Decoder):
    """Reads each run of tokens like `<0xE3>` as UTF-8. One bad byte spoils the whole run."""

    def __init__(self) -> None:
        self._run = bytearray()
        self._spoiled = False

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        pieces = []
        for token in tokens:
            byte = _BYTE_TOKEN.fullmatch(token)
            if byte:
                self._run.append(int(byte.group(1), 16))
            else:
                pieces += self._read_run(True)
                pieces.append(token)
        return pieces + self._read_run(final)

    def is_mid_character(self) -> bool:
        return bool(self._run)

    def _read_run(self, ended: bool) -> list[str]:
        text, used = REPLACEMENT_CHARACTER * len(self._run), len(self._run)
        if not self._spoiled:
            try:
                text, used = codecs.utf_8_decode(self._run, "strict", ended)
            except UnicodeDecodeError:
                self._spoiled = True
        pieces = list(text) if self._spoiled else [text] if text else []
        self._run = self._run[used:]
        self._spoiled = self._spoiled and not ended
        return pieces


class StripStart(Decoder):
    """Takes up to `count` copies of a character from the start of the whole text."""

    def __init__(self, char: str, count: int) -> None:
        self._char = char
        self._count = count

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        text = "".join(tokens)
        while text and self._count:
            if text[0] == self._char:
                text = text[1:]
                self._count -= 1
            else:
                self._count = 0
        return [text]


def run(decoders: list[Decoder], tokens: list[str], final: bool) -> str:
    for decoder in decoders:
        tokens = decoder.feed(tokens, final)
    return "".join(tokens)


class DecodeStream:
    """Decodes one id at a time. The pieces from `step`, then from `finish`, join to the decoded text."""

    def __init__(self, tokens: dict[int, str], decoders: list[Decoder]) -> None:
        self._tokens = tokens
        self._decoders = decoders
        self._held: list[str] = []

    def step(self, token_id: int) -> str | None:
        """The new text. Like `tokenizers`, it holds back all text that ends in a broken character."""
        token = self._tokens.get(token_id)
        if token is None:
            return None
        piece = run(self._decoders, [token], False)
        if piece:
            self._held.append(piece)
        if not self._held or self._held[-1].endswith(REPLACEMENT_CHARACTER):
            return None
        for decoder in self._decoders:
            if decoder.is_mid_character():
                return None
        return self._release()

    def finish(self) -> str:
        """What is still held back when the ids end."""
        return self._release() + run(self._decoders, [], True)

    def _release(self) -> str:
        text = "".join(self._held)
        self._held = []
        return text
