"""The loop of byte-pair encoding: merge the adjacent pair of the lowest rank, the leftmost among equals."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

# Up to this many symbols, looking through them all for each merge is faster than keeping a heap.
_SHORT_WORD: Final = 24
# The rank of a pair that does not merge.
_NEVER: Final = 1 << 29


class Symbol:
    __slots__ = ("id", "ranks", "token")

    def __init__(self, token: str, token_id: int) -> None:
        self.token = token
        self.id = token_id
        self.ranks: dict[str, int] = {}  # of its merges, by the token that follows


def merge_all(symbols: list[Symbol], results: list[Symbol]) -> list[Symbol]:
    """The symbols when no merge is left. `results[rank]` is what a merge gives. `symbols` is used up."""
    # Entry `i` is for `symbols[i]` and the symbol after it.
    ranks = [symbols[i].ranks.get(symbols[i + 1].token, _NEVER) for i in range(len(symbols) - 1)]
    if len(symbols) > _SHORT_WORD:
        return _merge_with_heap(symbols, ranks, results)
    while ranks:
        lowest, at = _NEVER, 0
        for index, rank in enumerate(ranks):
            if rank < lowest:
                lowest, at = rank, index
        if lowest == _NEVER:
            break
        merged = symbols[at] = results[lowest]
        symbols.pop(at + 1)
        ranks.pop(at)
        if at > 0:
            ranks[at - 1] = symbols[at - 1].ranks.get(merged.token, _NEVER)
        if at < len(ranks):
            ranks[at] = merged.ranks.get(symbols[at + 1].token, _NEVER)
    return symbols


def _merge_with_heap(symbols: list[Symbol], ranks: list[int], results: list[Symbol]) -> list[Symbol]:
    """The same in O(n log n). Nothing shifts: a merged symbol stays where its first part was."""
    count = len(symbols)
    ranks.append(_NEVER)
    # An entry is `rank * count + position`, which sorts as the two would. A sorted list is a heap.
    queue = sorted([rank * count + at for at, rank in enumerate(ranks) if rank != _NEVER])
    size = [1] * count  # the positions that a symbol covers, kept at its first and at its last
    while queue:
        entry = heappop(queue)
        rank, left = entry // count, entry % count
        if ranks[left] != rank:
            continue  # one of the two has merged since
        right = left + size[left]
        after = right + size[right]
        merged = symbols[left] = results[rank]
        ranks[left] = ranks[right] = _NEVER
        size[left] = size[after - 1] = after - left
        if left > 0:
            before = left - size[left - 1]
            rank = ranks[before] = symbols[before].ranks.get(merged.token, _NEVER)
            if rank != _NEVER:
                heappush(queue, rank * count + before)
        if after < count:
            rank = ranks[left] = merged.ranks.get(symbols[after].token, _NEVER)
            if rank != _NEVER:
                heappush(queue, rank * count + left)

    remaining = []
    position = 0
    while position < count:
        remaining.append(symbols[position])
        position += size[position]
    return remaining
