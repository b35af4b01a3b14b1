"""The loop of byte-pair encoding: merge the adjacent pair of the lowest rank, the leftmost among equals."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

# Up to this many symbols, looking through them all for each merge is faster than keeping a heap.
_SHORT_WORD: Final = 24


class Symbol:
    __slots__ = ("id", "merges", "token")

    def __init__(self, token: str, token_id: int) -> None:
        self.token = token
        self.id = token_id
        self.merges: dict[str, Merge] = {}  # by the token that follows


class Merge:
    __slots__ = ("rank", "result")

    def __init__(self, rank: int, result: Symbol) -> None:
        self.rank = rank
        self.result = result


NO_SYMBOL: Final = Symbol("", -1)
_NO_MERGE: Final = Merge(1 << 29, NO_SYMBOL)


def merge_all(symbols: list[Symbol]) -> list[Symbol]:
    """The symbols when no merge is left. The list that it is given is used up."""
    # Entry `i` joins `symbols[i]` and the symbol after it.
    merges = [symbols[i].merges.get(symbols[i + 1].token, _NO_MERGE) for i in range(len(symbols) - 1)]
    if len(symbols) > _SHORT_WORD:
        return _merge_with_heap(symbols, merges)
    while merges:
        best, at = _NO_MERGE, 0
        for index, merge in enumerate(merges):
            if merge.rank < best.rank:
                best, at = merge, index
        if best is _NO_MERGE:
            break
        merged = symbols[at] = best.result
        symbols.pop(at + 1)
        merges.pop(at)
        if at > 0:
            merges[at - 1] = symbols[at - 1].merges.get(merged.token, _NO_MERGE)
        if at < len(merges):
            merges[at] = merged.merges.get(symbols[at + 1].token, _NO_MERGE)
    return symbols


def _merge_with_heap(symbols: list[Symbol], merges: list[Merge]) -> list[Symbol]:
    """The same in O(n log n). Nothing shifts: a merged symbol stays where its first part was."""
    count = len(symbols)
    merges.append(_NO_MERGE)
    # An entry is `rank * count + position`, which sorts as the two would. A sorted list is a heap.
    queue = sorted([merge.rank * count + at for at, merge in enumerate(merges) if merge is not _NO_MERGE])
    size = [1] * count  # the positions that a symbol covers, kept at its first and at its last
    while queue:
        entry = heappop(queue)
        left = entry % count
        if merges[left].rank != entry // count:
            continue  # one of the two has merged since
        right = left + size[left]
        after = right + size[right]
        merged = symbols[left] = merges[left].result
        symbols[right] = NO_SYMBOL
        merges[left] = merges[right] = _NO_MERGE
        size[left] = size[after - 1] = after - left
        if left > 0:
            before = left - size[left - 1]
            merge = merges[before] = symbols[before].merges.get(merged.token, _NO_MERGE)
            if merge is not _NO_MERGE:
                heappush(queue, merge.rank * count + before)
        if after < count:
            merge = merges[left] = merged.merges.get(symbols[after].token, _NO_MERGE)
            if merge is not _NO_MERGE:
                heappush(queue, merge.rank * count + left)
    return [symbol for symbol in symbols if symbol is not NO_SYMBOL]
