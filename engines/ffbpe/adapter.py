"""ffbpe, formerly unitoken."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import byte_level_bpe
import split_patterns
from ffbpe import BpeEncoder, BpeTrainer, PreTokenizer

_VOCAB, _MERGES = "vocab.json", "merges.txt"


class Engine:
    def __init__(self, encoder: Any, pattern: str | None) -> None:
        self.encode = encoder.encode
        self.decode = encoder.decode
        self.pretokenize = PreTokenizer([], pat_str=pattern).get_words


class Trained:
    """The encoder is built on first use, because that is not part of training."""

    def __init__(self, trainer: Any, pattern: str) -> None:
        self._model = trainer.validate_model()
        self._pattern = pattern

    @cached_property
    def encode(self) -> Any:
        return self._model.encoder(pat_str=self._pattern).encode

    def vocab_size(self) -> int:
        return len(self._model.vocab)


def convert(path: str, folder: str) -> str:
    model = byte_level_bpe.Model(path)
    Path(folder, _VOCAB).write_text(json.dumps(model.vocab | model.special))
    # Without the usual `#version` line, which ffbpe would take for a merge.
    Path(folder, _MERGES).write_text("".join(f"{merge}\n" for merge in model.merges), encoding="utf-8")
    model.write_settings(folder)
    return folder


def load(folder: str) -> Engine:
    written, special = byte_level_bpe.read_settings(folder)
    # Its default is GPT-2's pattern, and has a fast path.
    pattern = None if written == split_patterns.GPT2 else written
    files = {"input_dir": folder, "vocab_file": _VOCAB, "merges_file": _MERGES}
    return Engine(BpeEncoder.load(special_tokens=list(special), pat_str=pattern, **files), pattern)


def train(algorithm: str, path: str, vocab_size: int, pre_tokenizer: str) -> Trained:
    if algorithm != "bpe":
        raise NotImplementedError("It trains only BPE.")
    byte_level = pre_tokenizer == "llama3"
    pattern = split_patterns.LLAMA3 if byte_level else split_patterns.WHITESPACE
    trainer = BpeTrainer([], unit="byte" if byte_level else "unicode")
    trainer.add_words(PreTokenizer([], pat_str=pattern).get_words_from_file(path))
    trainer.train(vocab_size)
    return Trained(trainer, pattern)
