"""Finding the inputs that a slowdown lives in, so that the report can quote them."""

from contextlib import suppress

from harness.rounds import clocks, schedules, turns
from harness.rounds.ledger import Standing
from harness.rounds.planning import estimated_cost
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial

_STRETCHES_SEARCHED = 3
_PARTS = 12


class LocatingTask:
    """One extra round for a case that got slower. It adds nothing to the verdict."""

    exclusive = False
    step = 1

    def __init__(self, trial: Trial, bench: Bench) -> None:
        self.cost = estimated_cost(trial.workload)
        self._trial = trial
        self._bench = bench
        self._done = False

    def standings(self) -> list[Standing]:
        wanted = not self._done and self._trial.stretches() and self._trial.is_slower()
        return ["open"] if wanted else []

    def run_round(self, number: int) -> None:
        self._done = True
        workload = self._trial.workload
        stretches = sorted(self._trial.stretches(), key=lambda found: found.seconds[0] - found.seconds[1])
        with suppress(Fault), self._bench.team(number) as team:
            team.prepare(workload)
            for stretch in stretches[:_STRETCHES_SEARCHED]:
                self._trial.quoted[stretch.start] = _slowest_item(team, stretch.start, stretch.stop)


def _slowest_item(team: Team, start: int, stop: int) -> int:
    while stop - start > 1:
        parts = [(start + first, start + last) for first, last in schedules.cut(stop - start, _PARTS)]
        base, head = turns.play(team, schedules.Schedule(parts, passes=3), None)
        gains = [
            min(map(clocks.own_seconds, new)) - min(map(clocks.own_seconds, old))
            for old, new in zip(base, head, strict=True)
        ]
        start, stop = parts[gains.index(max(gains))]
    return start
