"""Finding the inputs that a slowdown lives in, so that the report can quote them."""

from collections.abc import Sequence

from harness.rounds import clocks, outputs, schedules, turns
from harness.rounds.agenda import Stage, Standing
from harness.rounds.manner import Manner
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial
from harness.rounds.visits import Visits
from harness.runs.model import TIMING_METRICS, Stretch

_STRETCHES = 32
_STRETCHES_SEARCHED = 3
_PARTS = 12
_PASSES = 3


class LocatingTask(Visits[Trial]):
    """One extra round for the cases that got slower."""

    stage = Stage.DETAIL

    def __init__(self, trials: Sequence[Trial], bench: Bench) -> None:
        super().__init__([t for t in trials if t.workload.count > 1], bench.environments, bench.budget)
        self._done: set[Trial] = set()

    def standing(self, trial: Trial) -> list[Standing]:
        # What an engine remembers cannot be timed again and again.
        if trial in self._done or not trial.healthy or trial.manner.unseen:
            return []
        return ["open"] if any(row.verdict == "regressed" for row in trial.rows(TIMING_METRICS)) else []

    def failed(self, trial: Trial, fault: Fault) -> None:
        self._done.add(trial)

    def visit(self, team: Team, trial: Trial, number: int) -> None:
        self._done.add(trial)
        workload, items = trial.workload, trial.workload.read_items()
        team.prepare(workload)
        passes = _PASSES if workload.definition.cache == "warm" else 1
        stretches = _timed(team, schedules.cut(workload.count, _STRETCHES), passes, trial.manner)
        for stretch in stretches:
            longest = max(items[stretch.start : stretch.stop], key=lambda item: len(str(item)))
            stretch.excerpt = outputs.excerpt(longest)
        trial.case.stretches = stretches
        for stretch in sorted(stretches, key=_gain, reverse=True)[:_STRETCHES_SEARCHED]:
            part = stretch
            while part.stop - part.start > 1:
                cuts = schedules.cut(part.stop - part.start, _PARTS)
                parts = [(part.start + first, part.start + last) for first, last in cuts]
                part = max(_timed(team, parts, _PASSES, trial.manner), key=_gain)
            stretch.excerpt = outputs.excerpt(items[part.start])


def _gain(stretch: Stretch) -> float:
    return stretch.seconds[1] - stretch.seconds[0]


def _timed(team: Team, slices: list[tuple[int, int]], passes: int, manner: Manner) -> list[Stretch]:
    """Each side's best time on each slice."""
    sides = turns.play(team, schedules.Schedule(slices, passes), None, manner.finish)
    return [
        Stretch(start=start, stop=stop, excerpt="", seconds=[min(map(clocks.own_seconds, r)) for r in runs])
        for (start, stop), *runs in zip(slices, *sides, strict=True)
    ]
