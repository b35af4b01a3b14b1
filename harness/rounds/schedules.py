"""How a case's input is cut into turns."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from harness.rounds.cores import pinnable_cores


class _Pace(NamedTuple):
    turn: float  # seconds
    round: float  # seconds for each side


_ONE_CORE = _Pace(turn=0.002, round=0.08)
# A turn must outlast waking the threads, and the noise does not cancel as well.
_ALL_CORES = _Pace(turn=0.004, round=0.06)
_ALL_CORES_PASSES = 4
_MOST_LENGTHENING = 5
_LONGEST_TURN_SECONDS = 0.2
_UNCUTTABLE_SECONDS = 0.006
_COLD_SLICES = 32
_COLD_SLICE_ITEMS = 200


class Schedule(Struct, frozen=True):
    slices: list[tuple[int, int]]
    passes: int = 1
    repeat: int = 1  # within a turn, for input so quick that a whole pass is less than a slice
    together: bool = False  # the sides run at once, and the system takes the turns for them


def cut(items: int, count: int) -> list[tuple[int, int]]:
    count = min(items, count + count % 2)
    return list(pairwise(items * index // count for index in range(count + 1)))


def _can_share_a_core(all_cores: bool) -> bool:
    return not all_cores and bool(pinnable_cores())


def cold_schedule(items: int, all_cores: bool) -> Schedule:
    """One pass, with no earlier one to learn the speed from."""
    together = items < _COLD_SLICES and _can_share_a_core(all_cores)
    return Schedule(cut(items, max(_COLD_SLICES, items // _COLD_SLICE_ITEMS)), together=together)


def warm_schedule(items: int, pass_seconds: Sequence[float], all_cores: bool) -> Schedule:
    """`pass_seconds` is what one pass took each side."""
    pace = _ALL_CORES if all_cores else _ONE_CORE
    fast, slow = (max(choose(pass_seconds), 1e-6) for choose in (min, max))
    turn = _turn_seconds(pace, slow / fast)
    # Input that is worth cutting is cut however long the turns are, because the report quotes the slices.
    slices = cut(items, max(2, round(fast / turn))) if fast >= 1.5 * min(turn, pace.turn) else [(0, items)]
    repeat = max(1, round(turn / fast))
    least = _ALL_CORES_PASSES if all_cores and slow < _LONGEST_TURN_SECONDS else 1
    passes = max(least, round(pace.round / (slow * repeat)))
    together = fast / items > max(turn, _UNCUTTABLE_SECONDS) and _can_share_a_core(all_cores)
    if not together and passes * len(slices) % 2 and slow < 1:
        passes += 1  # so that each side starts half of the turns
    return Schedule(slices, passes, repeat, together)


def _turn_seconds(pace: _Pace, gap: float) -> float:
    """The faster side's turn, where the other is `gap` times slower.

    A turn starts on cold caches, which would weigh most on a much faster side. So turns grow with the gap,
    where cancelling noise matters less.
    """
    return min(pace.turn * min(gap, _MOST_LENGTHENING), _LONGEST_TURN_SECONDS / gap)
