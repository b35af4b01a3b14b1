"""The adapter of the engines `reference` and `compiled`."""

from __future__ import annotations

import reference_tokenizer
from reference_tokenizer import AddedToken, Tokenizer

train = reference_tokenizer.train


class Engine:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.encode = tokenizer.encode
        self.decode = tokenizer.decode
        self.token_to_id = tokenizer.token_to_id
        self.id_to_token = tokenizer.id_to_token
        self.pretokenize = tokenizer.pretokenize
        self.apply_template = tokenizer.apply_template
        self.disable_cache = tokenizer.model.disable_cache
        self.set_truncation = tokenizer.set_truncation
        self.set_template = tokenizer.set_template

    def encode_batch(self, texts: list[str]) -> list[list[int]]:
        return list(map(self.encode, texts))

    def offsets(self, texts: list[str]) -> list[list[tuple[int, int]]]:
        return list(map(self._tokenizer.offsets, texts))

    def decode_batch(self, id_lists: list[list[int]]) -> list[str]:
        return list(map(self.decode, id_lists))

    def decode_stream(self, ids: list[int]) -> list[str | None]:
        return list(map(self._tokenizer.decode_stream().step, ids))

    def add_tokens(self, tokens: list[str]) -> None:
        self._tokenizer.add_tokens([AddedToken(token) for token in tokens])


def load(path: str) -> Engine:
    try:
        return Engine(reference_tokenizer.load(path))
    except NotImplementedError as error:
        raise NotImplementedError(f"It does not support {error}.") from None
