"""Train a tokenizer on a text file."""

from __future__ import annotations

import os
from collections import Counter
from typing import Final

from reference_tokenizer import byte_level, decoders, pre_tokenizers
from reference_tokenizer.collector import collector_paused
from reference_tokenizer.models.model import Model
from reference_tokenizer.pre_tokenizers import PreTokenizer
from reference_tokenizer.tokenizer import Tokenizer
from reference_tokenizer.training.merges import train_bpe, train_wordpiece
from reference_tokenizer.training.unigram import train_unigram

_CHARACTERS_AT_ONCE: Final = 1 << 16


def train(algorithm: str, path: str | os.PathLike[str], vocab_size: int, pre_tokenizer: str) -> Tokenizer:
    """`algorithm` is "wordpiece", "bpe" or "unigram", and `pre_tokenizer` is "whitespace" or "llama3"."""
    if pre_tokenizer == "whitespace":
        splitter = pre_tokenizers.whitespace()
        model = _train_model(algorithm, _count_words(path, splitter), vocab_size)
        return Tokenizer(model, splitter, [decoders.Spaces])
    if pre_tokenizer == "llama3":
        splitter = pre_tokenizers.llama3()
        words = {byte_level.spell(word): count for word, count in _count_words(path, splitter).items()}
        model = _train_model(algorithm, words, vocab_size)
        return Tokenizer(model, pre_tokenizers.ByteLevel(splitter, False), [decoders.ByteLevel])
    raise NotImplementedError(f"training with the pre-tokenizer {pre_tokenizer}")


def _count_words(path: str | os.PathLike[str], splitter: PreTokenizer) -> dict[str, int]:
    """Each line is split by itself, with its line ending."""
    counts: Counter[str] = Counter()
    with open(path, encoding="utf-8", newline="\n") as file:  # noqa: PTH123 (pathlib is slow to import)
        while lines := file.readlines(_CHARACTERS_AT_ONCE):
            counts.update(splitter.split(lines))
    return dict(counts)


def _train_model(algorithm: str, words: dict[str, int], vocab_size: int) -> Model:
    with collector_paused():
        if algorithm == "wordpiece":
            return train_wordpiece(words, vocab_size)
        if algorithm == "bpe":
            return train_bpe(words, vocab_size)
        if algorithm == "unigram":
            return train_unigram(words, vocab_size)
    raise NotImplementedError(f"training the algorithm {algorithm}")
