"""The BPE and WordPiece trainers: keep merging the most frequent pair of adjacent symbols."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

from reference_tokenizer.models.bpe import Bpe, BpeOptions
from reference_tokenizer.models.wordpiece import WordPiece

# The symbol between two words.
_BOUNDARY: Final = -1


class _Vocabulary:
    def __init__(self) -> None:
        self.tokens: list[str] = []
        self.ids: dict[str, int] = {}

    def add(self, token: str) -> int:
        token_id = self.ids.get(token)
        if token_id is None:
            token_id = self.ids[token] = len(self.tokens)
            self.tokens.append(token)
        return token_id


class _Pair:
    __slots__ = ("count", "grown", "key", "left", "positions", "right")

    def __init__(self, left: int, right: int, key: int) -> None:
        self.left = left
        self.right = right
        self.key = key
        self.count = 0
        self.positions: list[int] = []  # everywhere it has been, including where it no longer is
        self.grown = False


class _Corpus:
    """The distinct words end to end, and their pairs. A merge touches only the places where its pair is."""

    def __init__(self, symbols: list[int], weights: list[int], id_limit: int) -> None:
        self._symbols = symbols
        self._weights = weights  # how often the word at each position occurs
        self._size = [1] * len(symbols)  # the positions that a symbol covers, kept at its first and its last
        self._id_limit = id_limit
        self._key_limit = id_limit * id_limit
        self._no_pair = _Pair(_BOUNDARY, _BOUNDARY, 0)
        self._pair_at = [self._no_pair] * len(symbols)
        self._pairs: dict[int, _Pair] = {}
        self._grown: list[_Pair] = []  # the pairs whose counts rose since they were queued
        self._queue: list[int] = []
        for position in range(len(symbols) - 1):
            left, right = symbols[position], symbols[position + 1]
            if left != _BOUNDARY and right != _BOUNDARY:
                self._count_pair(position, left, right, weights[position])

    def most_frequent(self) -> _Pair | None:
        """Among equally frequent pairs, the one with the lowest ids."""
        for pair in self._grown:
            self._enqueue(pair)
        self._grown = []
        while self._queue:
            entry: int = heappop(self._queue)
            pair = self._pairs[entry % self._key_limit]
            if pair.count == -(entry // self._key_limit):
                return pair
            self._enqueue(pair)  # its count fell while it waited
        return None

    def merge(self, pair: _Pair, merged: int) -> None:
        symbols, size, pair_at = self._symbols, self._size, self._pair_at
        positions, pair.positions = pair.positions, []
        for left in positions:
            if pair_at[left] is not pair:
                continue
            right = left + size[left]
            before, after = left - size[left - 1], right + size[right]
            weight = self._weights[left]
            pair.count -= weight
            pair_at[before].count -= weight
            pair_at[right].count -= weight
            pair_at[left] = pair_at[right] = self._no_pair
            symbols[left] = merged
            size[left] = size[after - 1] = after - left
            if symbols[before] != _BOUNDARY:
                self._count_pair(before, symbols[before], merged, weight)
            if symbols[after] != _BOUNDARY:
                self._count_pair(left, merged, symbols[after], weight)

    def _count_pair(self, position: int, left: int, right: int, weight: int) -> None:
        key = left * self._id_limit + right
        pair = self._pairs.get(key)
        if pair is None:
            pair = self._pairs[key] = _Pair(left, right, key)
        pair.count += weight
        pair.positions.append(position)
        self._pair_at[position] = pair
        if pair.grown:
            return
        pair.grown = True
        self._grown.append(pair)

    def _enqueue(self, pair: _Pair) -> None:
        pair.grown = False
        if pair.count > 0:
            # One number that sorts as (-count, left, right) would, and compares faster.
            heappush(self._queue, pair.key - pair.count * self._key_limit)


def _learn(
    words: dict[str, int], vocab_size: int, special: list[str], prefix: str
) -> tuple[dict[str, int], list[tuple[str, str]]]:
    """The vocabulary and the merges. `prefix` marks each symbol that does not start its word."""
    vocabulary = _Vocabulary()
    for token in special + sorted(set("".join(words))):
        vocabulary.add(token)
    symbols, weights = [_BOUNDARY], [0]
    for word, count in words.items():
        marker = ""
        for char in word:
            symbols.append(vocabulary.add(marker + char))
            marker = prefix
        symbols.append(_BOUNDARY)
        weights += [count] * (len(word) + 1)

    tokens = vocabulary.tokens
    corpus = _Corpus(symbols, weights, max(vocab_size, len(tokens)))
    merges = []
    while len(tokens) < vocab_size:
        pair = corpus.most_frequent()
        if pair is None:
            break
        left, right = tokens[pair.left], tokens[pair.right]
        merges.append((left, right))
        corpus.merge(pair, vocabulary.add(left + right[len(prefix) :]))
    return vocabulary.ids, merges


def train_bpe(words: dict[str, int], vocab_size: int) -> Bpe:
    ids, merges = _learn(words, vocab_size, [], "")
    return Bpe(ids, merges, BpeOptions())


def train_wordpiece(words: dict[str, int], vocab_size: int) -> WordPiece:
    """Like `tokenizers`, it ranks pairs by frequency and keeps only the vocabulary that their merges make."""
    ids, _ = _learn(words, vocab_size, ["[UNK]"], "##")
    return WordPiece(ids, "[UNK]", "##")
