"""How a case's input is cut, and how a pair shares the core while running it."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

from msgspec import Struct

from harness.rounds.cores import pinnable_cores
from harness.rounds.team import Fault, Team
from harness.rounds.worker import Reply
from harness.runs.model import Outcome

_SLICE_SECONDS = 0.002
_ROUND_SECONDS = 0.08  # for each side
# On all cores a turn must outlast waking the threads, and the noise does not cancel as well.
_WALL_SLICE_SECONDS = 0.004
_WALL_ROUND_SECONDS = 0.06
_WALL_PASSES = 4
_CALM_QUEUEING = 0.05  # of the CPU time
_LONGEST_STRETCHING = 5
_LONGEST_TURN_SECONDS = 0.2
_UNCUTTABLE_SECONDS = 0.006
_COLD_SLICES = 32


class Schedule(Struct, frozen=True):
    slices: list[tuple[int, int]]
    passes: int = 1
    repeat: int = 1  # within a turn, for input so quick that a whole pass is less than a slice
    together: bool = False  # the sides run at once, and the system takes the turns for them


def cut(items: int, count: int) -> list[tuple[int, int]]:
    count = min(items, count + count % 2)
    return list(pairwise(items * index // count for index in range(count + 1)))


def cold_schedule(items: int, wall: bool) -> Schedule:
    """One pass, with no earlier one to learn the speed from."""
    together = items < _COLD_SLICES and not wall and bool(pinnable_cores())
    return Schedule(
        cut(items, _COLD_SLICES if items < 1000 else max(_COLD_SLICES, items // 200)), together=together
    )


def warm_schedule(items: int, pass_seconds: Sequence[float], wall: bool) -> Schedule:
    """`pass_seconds` is what one pass took each side."""
    turn, total = (_WALL_SLICE_SECONDS, _WALL_ROUND_SECONDS) if wall else (_SLICE_SECONDS, _ROUND_SECONDS)
    fast, slow = (max(choose(pass_seconds), 1e-6) for choose in (min, max))
    cuttable = fast >= 1.5 * turn  # then it is cut, however long the turns: the report quotes the slices
    # A turn starts on cold caches, which would weigh most on a much faster side. So turns are sized for
    # that side, and grow with the gap, where cancelling noise matters less.
    turn = min(turn * min(slow / fast, _LONGEST_STRETCHING), _LONGEST_TURN_SECONDS * fast / slow)
    slices = cut(items, max(2, round(fast / turn))) if cuttable or fast >= 1.5 * turn else [(0, items)]
    repeat = max(1, round(turn / fast))
    passes = max(1, round(total / (slow * repeat)))
    if wall and slow < _LONGEST_TURN_SECONDS:
        passes = max(passes, _WALL_PASSES)
    together = fast / items > max(turn, _UNCUTTABLE_SECONDS) and not wall and bool(pinnable_cores())
    if not together and passes * len(slices) % 2 and slow < 1:
        passes += 1
    return Schedule(slices, passes, repeat, together)


def run_request(start: int, stop: int, repeat: int = 1, busy: bool = False) -> Reply:
    return {"do": "run", "start": start, "stop": stop, "repeat": repeat, "busy": busy}


def play(team: Team, schedule: Schedule, expected: float | None) -> list[list[list[Reply]]]:
    """Run the schedule in the order ABBA. Returns the replies for each side and slice."""
    replies: list[list[list[Reply]]] = [[[] for _ in schedule.slices] for _ in team.workers]
    order = list(team.order)
    for _ in range(schedule.passes):
        for index, (start, stop) in enumerate(schedule.slices):
            request = run_request(start, stop, schedule.repeat, schedule.together)
            if schedule.together:
                for side, reply in enumerate(team.ask(dict.fromkeys(order, request), expected)):
                    replies[side][index].append(reply)
            else:
                for side, reply in _in_turn(team, order, request, expected).items():
                    replies[side][index].append(reply)
            order.reverse()
    if schedule.together:
        team.ask_all({"do": "rest"})
    return replies


def _in_turn(team: Team, order: list[int], request: Reply, expected: float | None) -> dict[int, Reply]:
    """Every side gets its turn even after a fault: the same turn may break the others too."""
    replies = {}
    faults: dict[int, Outcome] = {}
    for side in order:
        try:
            (replies[side],) = team.ask({side: request}, expected)
            expected = max(expected or 0.0, team.elapsed)
        except Fault as fault:
            faults |= fault.outcomes
    if faults:
        raise Fault(faults)
    return replies


def cpu_seconds(reply: Reply) -> float:
    return float(reply["cpu"])


def wall_seconds(reply: Reply) -> float:
    return float(reply["wall"])


def calm_wall_seconds(replies: list[Reply]) -> float:
    """The wall time of one slice's turns, as if each had been one of the calmer half.

    Now and then a neighbour takes a core, or the kernel stacks two threads on one. Turns are set aside by
    their time queueing for a core, not by their length, so an engine's own rare stall still counts.
    """
    queueing = [reply.get("queued", 0.0) / max(reply["cpu"], 1e-9) for reply in replies]
    limit = max(median(queueing), _CALM_QUEUEING)
    calm = [wall_seconds(reply) for reply, share in zip(replies, queueing, strict=True) if share <= limit]
    return fmean(calm) * len(replies)


def own_seconds(reply: Reply) -> float:
    """What one thread would take on a core of its own."""
    return math.fsum((reply["cpu"], reply.get("waited", 0.0)))
