"""Every way to cut the training words into candidate pieces, for the Unigram trainer."""

from __future__ import annotations

import math
from typing import Final

LONGEST_PIECE: Final = 16
# Follows each word. No word holds it: it is whitespace, and not in the byte alphabet.
_END: Final = "\n"


class Piece:
    __slots__ = ("count", "example", "kept", "length", "score", "text")

    def __init__(self, text: str, example: int, count: float) -> None:
        self.text = text
        self.length = len(text)
        self.example = example  # one position where it starts
        self.count = count
        self.score = 0.0  # the logarithm of its probability
        self.kept = True


class _Node:
    """The place before a character, or after a word."""

    __slots__ = ("flow", "pieces", "score")

    def __init__(self) -> None:
        self.pieces: list[Piece] = []  # those that start here, the single character first
        self.score = 0.0  # of the paths from here to the end of the word
        self.flow = 0.0  # how many occurrences of the word are expected to be cut here


class Lattice:
    """The distinct words end to end, with the pieces that start at each position."""

    def __init__(self, words: dict[str, int]) -> None:
        self._text = _END.join(words) + _END
        self._nodes = [_Node() for _ in range(len(self._text))]
        self._words: list[tuple[int, int, float]] = []
        self.characters: list[Piece] = []
        self.substrings: list[Piece] = []

        weights: list[int] = []
        for word, count in words.items():
            self._words.append((len(weights), len(weights) + len(word), float(count)))
            weights += [count] * (len(word) + 1)
        for char, positions in self._group(list(range(len(self._text))), 0).items():
            if char != _END:
                self.characters.append(self._add(positions, 1, sum([weights[start] for start in positions])))
                self._add_repeats(positions, 1)

    def _group(self, positions: list[int], offset: int) -> dict[str, list[int]]:
        """The positions, by the character that is `offset` further on."""
        text = self._text
        groups: dict[str, list[int]] = {}
        for position in positions:
            char = text[position + offset]
            group = groups.get(char)
            if group is None:
                groups[char] = [position]
            else:
                group.append(position)
        return groups

    def _add_repeats(self, positions: list[int], length: int) -> None:
        """Walk down the suffix tree from the substring at `positions`. Each branching is a candidate."""
        continuations = self._group(positions, length)
        if length > 1 and len(continuations) > 1:
            self.substrings.append(self._add(positions, length, len(positions) * length))
        if length < LONGEST_PIECE:
            for char, group in continuations.items():
                if len(group) > 1 and char != _END:
                    self._add_repeats(group, length + 1)

    def _add(self, positions: list[int], length: int, count: int) -> Piece:
        piece = Piece(self._text[positions[0] : positions[0] + length], positions[0], float(count))
        for position in positions:
            self._nodes[position].pieces.append(piece)
        return piece

    def remove_dropped(self) -> None:
        """Single characters stay, so that every word has a path."""
        for node in self._nodes:
            if len(node.pieces) > 1:
                node.pieces = [piece for piece in node.pieces if piece.kept or piece.length == 1]

    def count_expected(self) -> None:
        """Set each piece's count to its expected number of uses, over all paths (forward-backward)."""
        self._clear_counts()
        nodes = self._nodes
        for start, end, count in self._words:
            nodes[end].score = 0.0
            for position in range(end - 1, start - 1, -1):
                node = nodes[position]
                # Sum the probabilities relative to the largest, or a long word would underflow.
                largest, total = -math.inf, 0.0
                for piece in node.pieces:
                    score = piece.score + nodes[position + piece.length].score
                    if score > largest:
                        largest, total = score, total * math.exp(largest - score) + 1.0
                    else:
                        total += math.exp(score - largest)
                node.score = largest + math.log(total)
                node.flow = 0.0

            nodes[start].flow = count
            for position in range(start, end):
                node = nodes[position]
                for piece in node.pieces:
                    target = nodes[position + piece.length]
                    uses = node.flow * math.exp(piece.score + target.score - node.score)
                    piece.count += uses
                    target.flow += uses

    def count_best(self) -> None:
        """Set each piece's count to its number of uses on the best path of each word."""
        self._clear_counts()
        for start, end, count in self._words:
            for piece in self.best_path(start, end, None):
                piece.count += count

    def best_path(self, start: int, end: int, without: Piece | None) -> list[Piece]:
        nodes = self._nodes
        nodes[end].score = 0.0
        first_pieces = []  # of the best path from each position, the last position first
        for position in range(end - 1, start - 1, -1):
            node = nodes[position]
            best = node.pieces[0]
            node.score = -math.inf
            for piece in node.pieces:
                if position + piece.length <= end and piece is not without:
                    score = piece.score + nodes[position + piece.length].score
                    if score > node.score:
                        best, node.score = piece, score
            first_pieces.append(best)
        path = []
        while start < end:
            path.append(first_pieces[end - 1 - start])
            start += path[-1].length
        return path

    def _clear_counts(self) -> None:
        for piece in self.characters + self.substrings:
            piece.count = 0.0
