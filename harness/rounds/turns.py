"""A pair of workers taking turns on a case's input."""

from harness.rounds.replies import Reply
from harness.rounds.schedules import Schedule
from harness.rounds.team import Fault, Team
from harness.runs.model import Outcome


def run_request(start: int, stop: int, repeat: int = 1, busy: bool = False, finish: bool = False) -> Reply:
    request = {"do": "run", "start": start, "stop": stop, "repeat": repeat, "busy": busy}
    return request | {"finish": True} if finish else request


def play(
    team: Team, schedule: Schedule, expected: float | None, finish: bool = False
) -> list[list[list[Reply]]]:
    """Run the schedule in the order ABBA. Returns the replies for each side and slice."""
    replies: list[list[list[Reply]]] = [[[] for _ in schedule.slices] for _ in team.workers]
    order = list(team.order)
    for _ in range(schedule.passes):
        for index, (start, stop) in enumerate(schedule.slices):
            request = run_request(start, stop, schedule.repeat, schedule.together, finish)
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
