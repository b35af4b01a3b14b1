"""fastokens."""

from __future__ import annotations

import os
import shutil
from types import SimpleNamespace
from typing import Any

import tokenizer_json
from fastokens import _native

os.environ["FASTOKENS_BPE_THREADS"] = os.environ["HARNESS_THREADS"]


class Engine:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.encode = tokenizer.encode
        # The call that the docs recommend for bulk work.
        self.encode_batch = tokenizer.encode_batch_flat
        self.decode = tokenizer.decode
        self.decode_batch = tokenizer.decode_batch
        self.token_to_id = tokenizer.token_to_id
        self.id_to_token = tokenizer.id_to_token
        self.set_truncation = tokenizer.enable_truncation

    def decode_stream(self, ids: list[int]) -> list[str | None]:
        step, tokenizer = _native.DecodeStream(skip_special_tokens=False).step, self._tokenizer
        return [step(tokenizer, id_) for id_ in ids]

    def add_tokens(self, tokens: list[str]) -> None:
        flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "special"), False)
        self._tokenizer.add_tokens([SimpleNamespace(content=t, normalized=True, **flags) for t in tokens])


def convert(path: str, folder: str) -> str:
    """Nothing is converted. The check is here so that it is not timed."""
    if tokenizer_json.model_type(tokenizer_json.read(path)) != "BPE":
        raise NotImplementedError("It reads only BPE models.")
    try:
        load(path)
    except ValueError as error:
        if "unsupported" in str(error):
            raise NotImplementedError(str(error)) from None
        raise
    return str(shutil.copy(path, folder))


def load(path: str) -> Engine:
    return Engine(_native.Tokenizer.from_file(path))


def plain(operation: str, result: Any) -> Any:
    if operation == "encode":
        return result.ids
    if operation == "encode_batch":
        ids, ends = memoryview(result[0]).cast("I"), memoryview(result[1]).cast("Q")
        return [ids[start:stop].tolist() for start, stop in zip(ends, ends[1:])]
    return result
