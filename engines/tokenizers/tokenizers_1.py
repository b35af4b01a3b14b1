"""Hugging Face tokenizers 1.x."""

from __future__ import annotations

import os
from typing import Any

import tokenizers

_api: Any = tokenizers  # type checkers see whichever release is installed beside them
_api.set_max_threads(int(os.environ["HARNESS_THREADS"]))


class Engine:
    def __init__(self, path: str) -> None:
        self._path = path
        self._editable: Any = None
        self._compile(_api.Tokenizer.from_file(path))

    def _compile(self, editable: Any) -> None:
        compiled = self._compiled = editable.compile()
        encode, encode_batch, decode = compiled.encode, compiled.encode_batch, compiled.decode
        # At this speed, the dictionary that `partial` builds for its keywords would show.
        self.encode = lambda text: encode(text, add_special_tokens=False)
        self.encode_batch = lambda texts: encode_batch(texts, add_special_tokens=False)
        self.decode = lambda ids: decode(ids, False)
        self.token_to_id = compiled.token_to_id
        self.id_to_token = compiled.id_to_token

    def _edited(self) -> Any:
        """Read again for set-up alone: kept from `load`, it would count as the vocabulary's memory."""
        if self._editable is None:
            self._editable = _api.Tokenizer.from_file(self._path)
        return self._editable

    def decode_stream(self, ids: list[int]) -> list[str | None]:
        return list(map(self._compiled.decode_stream().step, ids))

    def set_truncation(self, length: int) -> None:
        self._edited().truncation = _api.Truncation(length)
        self._compile(self._edited())

    def add_tokens(self, tokens: list[str]) -> None:
        self._edited().add_tokens(tokens)
        self._compile(self._edited())


load = Engine


def train(algorithm: str, path: str, vocab_size: int, pre_tokenizer: str) -> Engine:
    raise NotImplementedError("tokenizers 1.x has no trainers.")
