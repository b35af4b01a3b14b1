"""The Unigram trainer (Kudo, 2018): fit the probabilities of many pieces by EM, and prune the worst."""

from __future__ import annotations

import math
from typing import Final

from reference_tokenizer.models.unigram import UNKNOWN_PENALTY, Unigram
from reference_tokenizer.training.lattice import Lattice, Piece

# The defaults of `tokenizers`.
_EM_STEPS: Final = 2
_FEWEST_USES: Final = 0.5
_SHRINK_FACTOR: Final = 0.75
_SURPLUS: Final = 1.1  # pruning stops at this many times the size asked for, and the last cut is by rank


def train_unigram(words: dict[str, int], vocab_size: int) -> Unigram:
    lattice = Lattice(words)
    characters = lattice.characters
    room = vocab_size - 1 - len(characters)
    if room < 0:
        raise ValueError(
            f"{vocab_size} entries cannot hold <unk> and the {len(characters)} characters of the text"
        )

    pieces = characters + sorted(lattice.substrings, key=lambda piece: -piece.count)
    total = _total_count(pieces)
    for piece in pieces:
        piece.score = math.log(piece.count / total)

    enough = int(vocab_size * _SURPLUS)
    while pieces:
        for _ in range(_EM_STEPS):
            lattice.count_expected()
            pieces = _keep(lattice, pieces, [piece for piece in pieces if piece.count >= _FEWEST_USES])
            _fit_scores(pieces, characters)
        if len(pieces) <= enough:
            break
        size = max(enough, int(len(pieces) * _SHRINK_FACTOR))
        pieces = _keep(lattice, pieces, _by_usefulness(lattice, pieces)[:size])

    for character in characters:
        if not character.kept:
            character.score += UNKNOWN_PENALTY
    chosen = characters + [piece for piece in pieces if piece.length > 1][:room]
    chosen.sort(key=lambda piece: -piece.score)
    return Unigram([("<unk>", 0.0)] + [(piece.text, piece.score) for piece in chosen], 0)


def _keep(lattice: Lattice, pieces: list[Piece], survivors: list[Piece]) -> list[Piece]:
    for piece in pieces:
        piece.kept = False
    for piece in survivors:
        piece.kept = True
    lattice.remove_dropped()
    return survivors


def _total_count(pieces: list[Piece]) -> float:
    return math.fsum([piece.count for piece in pieces])


def _fit_scores(pieces: list[Piece], characters: list[Piece]) -> None:
    """The M step. Digamma in place of the logarithm is a prior that favours few, frequent pieces."""
    whole = _digamma(max(_total_count(pieces), _FEWEST_USES))
    lowest = 0.0
    for piece in pieces:
        piece.score = _digamma(piece.count) - whole
        lowest = min(lowest, piece.score)
    for character in characters:
        if not character.kept:
            character.score = lowest - UNKNOWN_PENALTY


def _by_usefulness(lattice: Lattice, pieces: list[Piece]) -> list[Piece]:
    """The characters, then the other pieces that are in use, by how much likelihood the text would lose."""
    lattice.count_best()
    total = _total_count(pieces)
    losses: list[tuple[float, Piece]] = []
    for piece in pieces:
        uses = piece.count
        if piece.length > 1 and uses > 0:
            substitutes = lattice.best_path(piece.example, piece.example + piece.length, piece)
            new_total = total + uses * (len(substitutes) - 1)
            loss = math.log(uses / total)
            for substitute in substitutes:
                loss -= math.log((substitute.count + uses) / new_total)
            losses.append((uses * loss, piece))
    losses.sort(key=lambda entry: -entry[0])
    return [piece for piece in pieces if piece.length == 1] + [piece for _, piece in losses]


def _digamma(x: float) -> float:
    """Step up by the recurrence until the asymptotic series is accurate."""
    result = 0.0
    while x < 6.0:
        result -= 1.0 / x
        x += 1.0
    inverse_square = 1.0 / (x * x)
    series = inverse_square * (1 / 12 - inverse_square * (1 / 120 - inverse_square / 252))
    return result + math.log(x) - 0.5 / x - series
