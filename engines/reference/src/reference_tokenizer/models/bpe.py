"""Byte-pair encoding: start from characters, and keep merging the adjacent pair of the lowest rank."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Final, NamedTuple

from reference_tokenizer.byte_level import character_of_each_byte
from reference_tokenizer.models.model import Located, Model

# In place of a symbol that its left neighbour took in, and of the rank of a pair that never merges.
_NONE: Final = -1


class BpeOptions(NamedTuple):
    unknown: str | None = None
    fuse_unknown: bool = False
    byte_fallback: bool = False
    ignore_merges: bool = False  # a word that is in the vocabulary is one token, whatever the merges say
    prefix: str = ""  # marks each character but the first of a word
    suffix: str = ""  # marks the last


class Bpe(Model):
    def __init__(self, ids: dict[str, int], merges: Iterable[Sequence[str]], options: BpeOptions) -> None:
        super().__init__(ids)
        if options.byte_fallback and (options.prefix or options.suffix):
            raise NotImplementedError("BPE with byte fallback and a subword prefix or suffix")
        self._options = options
        self._ignore_merges = options.ignore_merges
        self._has_affixes = bool(options.prefix or options.suffix)
        # A pair is the one number `left * stride + right`, which is smaller and hashes faster than a tuple.
        self._stride = stride = max(ids.values(), default=0) + 1
        self._ranks: dict[int, int] = {}
        self._merged_ids: list[int] = []
        prefix_length = len(options.prefix)
        try:
            for rank, (left, right) in enumerate(merges):
                self._ranks[ids[left] * stride + ids[right]] = rank
                self._merged_ids.append(ids[left + right[prefix_length:]])
        except KeyError as missing:
            raise ValueError(f"a merge needs the token {missing}, which is not in the vocabulary") from None

    def encode(self, word: str) -> list[int]:
        ids = self.ids
        if self._ignore_merges and word in ids:
            return [ids[word]]
        symbols = [ids.get(char, _NONE) for char in word]
        if self._has_affixes or _NONE in symbols:
            symbols = self._first_symbols(word)[0]
        self._merge(symbols)
        return [symbol for symbol in symbols if symbol != _NONE]

    def locate(self, word: str) -> list[Located]:
        if self._ignore_merges and word in self.ids:
            return [(self.ids[word], 0, len(word))]
        symbols, widths = self._first_symbols(word)
        self._merge(symbols)
        character_at = character_of_each_byte(word)
        located: list[Located] = []
        position = 0
        for symbol, width in zip(symbols, widths):
            start = character_at[position]
            position += width
            if symbol == _NONE:
                symbol, start, _ = located.pop()
            located.append((symbol, start, character_at[position - 1] + 1))
        return located

    def _first_symbols(self, word: str) -> tuple[list[int], list[int]]:
        """The symbols before any merge, and their widths in bytes.

        Without an unknown token, an unknown character is dropped with its width, as in `tokenizers`.
        """
        options = self._options
        symbols: list[int] = []
        widths: list[int] = []
        after_unknown = False
        for index, char in enumerate(word):
            token = (
                (options.prefix if index else "") + char + (options.suffix if index == len(word) - 1 else "")
            )
            width = len(char.encode())
            known = token in self.ids
            if known:
                symbols.append(self.ids[token])
                widths.append(width)
            elif options.byte_fallback:
                symbols += self.byte_ids(char)
                widths += [1] * width
            elif options.unknown is not None:
                if after_unknown and options.fuse_unknown:
                    widths[-1] += width
                else:
                    symbols.append(self.ids[options.unknown])
                    widths.append(width)
            after_unknown = not known
        return symbols, widths

    def _merge(self, symbols: list[int]) -> None:
        """Merge in place, in O(n log n). Each merged symbol stays where its first character was."""
        ranks, stride = self._ranks, self._stride
        count = len(symbols)
        # The rank of the pair that starts at each position. The queue holds `rank * count + position`,
        # so that the lowest rank comes out first, and the leftmost among equals.
        rank_at = [_NONE] * count
        queue: list[int] = []
        for left in range(count - 1):
            rank = rank_at[left] = ranks.get(symbols[left] * stride + symbols[left + 1], _NONE)
            if rank != _NONE:
                heappush(queue, rank * count + left)

        # The number of positions that a symbol covers, kept at its first and at its last.
        size = [1] * count
        while queue:
            entry = heappop(queue)
            rank, left = entry // count, entry % count
            if rank_at[left] != rank:
                continue  # one of the two has merged since
            right = left + size[left]
            after = right + size[right]
            merged = symbols[left] = self._merged_ids[rank]
            symbols[right] = rank_at[right] = rank_at[left] = _NONE
            size[left] = size[after - 1] = after - left
            if left > 0:
                before = left - size[left - 1]
                rank = rank_at[before] = ranks.get(symbols[before] * stride + merged, _NONE)
                if rank != _NONE:
                    heappush(queue, rank * count + before)
            if after < count:
                rank = rank_at[left] = ranks.get(merged * stride + symbols[after], _NONE)
                if rank != _NONE:
                    heappush(queue, rank * count + left)
