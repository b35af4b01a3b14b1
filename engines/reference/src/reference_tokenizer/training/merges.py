"""The BPE and WordPiece trainers: keep merging the most frequent pair of adjacent symbols."""

from __future__ import annotations

from reference_tokenizer.models.bpe import Bpe, BpeOptions
from reference_tokenizer.models.wordpiece import WordPiece
from reference_tokenizer.training.pair_counts import PairCounts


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


def _inner_characters(words: dict[str, int]) -> list[str]:
    """The characters that occur after the first of a word, in the order in which they appear."""
    return list(dict.fromkeys("".join([word[1:] for word in words])))


def _learn(
    words: dict[str, int], vocab_size: int, special: list[str], prefix: str
) -> tuple[dict[str, int], list[list[str]]]:
    """The vocabulary and the merges. `prefix` marks each symbol that does not start its word."""
    vocabulary = _Vocabulary()
    for token in special + sorted(set("".join(words))):
        vocabulary.add(token)
    alphabet = vocabulary.ids.copy()
    inner_alphabet = {char: vocabulary.add(prefix + char) for char in _inner_characters(words)}
    tokens = vocabulary.tokens
    pairs = PairCounts(max(vocab_size, len(tokens)))
    for word, count in words.items():
        symbols = [inner_alphabet[char] if index else alphabet[char] for index, char in enumerate(word)]
        pairs.add_word(symbols, count)

    merges = []
    while len(tokens) < vocab_size:
        pair = pairs.most_frequent()
        if pair is None:
            break
        left, right = tokens[pair.left], tokens[pair.right]
        merges.append([left, right])
        pairs.merge(pair, vocabulary.add(left + right[len(prefix) :]))
    pairs.release()
    return vocabulary.ids, merges


def train_bpe(words: dict[str, int], vocab_size: int) -> Bpe:
    ids, merges = _learn(words, vocab_size, [], "")
    return Bpe(ids, merges, BpeOptions())


def train_wordpiece(words: dict[str, int], vocab_size: int) -> WordPiece:
    """Like `tokenizers`, it ranks pairs by frequency and keeps only the vocabulary that their merges make."""
    ids, _ = _learn(words, vocab_size, ["[UNK]"], "##")
    return WordPiece(ids, "[UNK]", "##")
