"""The counts of adjacent symbols in the training words, kept up to date from merge to merge."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

_INDEX_BITS: Final = 28
_INDEX_MASK: Final = (1 << _INDEX_BITS) - 1


class Pair:
    __slots__ = ("count", "first", "last", "left", "right")

    def __init__(self, left: int, right: int) -> None:
        self.left = left
        self.right = right
        self.count = 0
        # The ends of the linked list of its sites, in the order of the text.
        self.first: _Site | None = None
        self.last: _Site | None = None

    def add(self, site: _Site) -> None:
        self.count += site.weight
        site.pair = self
        site.earlier = self.last
        if self.last is None:
            self.first = site
        else:
            self.last.later = site
        self.last = site

    def remove(self, site: _Site) -> None:
        self.count -= site.weight
        earlier, later = site.earlier, site.later
        if earlier is None:
            self.first = later
        else:
            earlier.later = later
        if later is None:
            self.last = earlier
        else:
            later.earlier = earlier
        site.pair = site.earlier = site.later = None


class _Site:
    """One symbol of one word."""

    __slots__ = ("earlier", "later", "next", "pair", "previous", "symbol", "weight")

    def __init__(self, symbol: int, weight: int, previous: _Site | None) -> None:
        self.symbol = symbol
        self.weight = weight  # how often the word occurs
        self.previous = previous
        self.next: _Site | None = None
        self.pair: Pair | None = None  # this symbol and the next
        # Its neighbours among the sites of that pair.
        self.earlier: _Site | None = None
        self.later: _Site | None = None


class _PairQueue:
    """Gives the most frequent pair, and among equals the one with the lowest ids.

    Once a pair is queued, its count can only fall. So pairs wait unsorted under their count, and only
    those with the highest are ordered. Most pairs are gone before their turn comes.
    """

    def __init__(self, id_limit: int) -> None:
        self._id_limit = id_limit
        self._waiting: dict[int, list[Pair]] = {}
        self._top_count = 0
        self._top_pairs: list[Pair] = []
        self._heap: list[int] = []  # a pair's ids and its index in `_top_pairs`, as one number

    def push(self, pair: Pair) -> None:
        if pair.count == self._top_count and pair.count > 0:
            ids = pair.left * self._id_limit + pair.right
            heappush(self._heap, ids << _INDEX_BITS | len(self._top_pairs))
            self._top_pairs.append(pair)
        elif pair.count > 0:
            self._waiting.setdefault(pair.count, []).append(pair)

    def pop(self) -> Pair | None:
        while self._heap or self._waiting:
            if self._heap:
                pair = self._top_pairs[heappop(self._heap) & _INDEX_MASK]
                if pair.count == self._top_count:
                    return pair
                self.push(pair)  # its count fell while it waited
            else:
                self._top_count, self._top_pairs = max(self._waiting), []
                for pair in self._waiting.pop(self._top_count):
                    self.push(pair)
        return None


class PairCounts:
    """A merge visits only the sites of its pair, however many and however long the words are."""

    def __init__(self, id_limit: int) -> None:
        self._id_limit = id_limit
        self._sites: list[_Site] = []
        self._queue = _PairQueue(id_limit)
        # Not queued yet. Each pair that a merge makes holds the new symbol, so no older pair ever grows.
        self._new_pairs: dict[int, Pair] = {}

    def add_word(self, symbols: list[int], weight: int) -> None:
        previous: _Site | None = None
        for symbol in symbols:
            site = _Site(symbol, weight, previous)
            self._sites.append(site)
            if previous is not None:
                self._link(previous, site)
            previous = site

    def most_frequent(self) -> Pair | None:
        for pair in self._new_pairs.values():
            self._queue.push(pair)
        self._new_pairs.clear()
        return self._queue.pop()

    def merge(self, pair: Pair, merged: int) -> None:
        while pair.first is not None:
            site = pair.first
            absorbed = site.next
            assert absorbed is not None
            site.symbol = merged
            self._unlink(site)
            if site.previous is not None:
                self._unlink(site.previous)
                self._link(site.previous, site)
            after = absorbed.next
            if after is not None:
                self._unlink(absorbed)
                self._link(site, after)

    def release(self) -> None:
        """Break the cycles between sites and pairs, so that their memory is freed at once."""
        for site in self._sites:
            site.pair = site.previous = site.next = site.earlier = site.later = None

    def _link(self, left: _Site, right: _Site) -> None:
        key = left.symbol * self._id_limit + right.symbol
        pair = self._new_pairs.get(key)
        if pair is None:
            pair = self._new_pairs[key] = Pair(left.symbol, right.symbol)
        pair.add(left)
        left.next = right
        right.previous = left

    def _unlink(self, left: _Site) -> None:
        if left.pair is not None:
            left.pair.remove(left)
        left.next = None
