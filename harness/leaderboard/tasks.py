"""What a leaderboard does with each case in a round."""

import random
from collections.abc import Sequence

from harness.environments.environment import Environment
from harness.leaderboard.passes import time_passes
from harness.leaderboard.trial import Contest
from harness.phrases import cause
from harness.rounds import clocks
from harness.rounds.agenda import Stage, Standing
from harness.rounds.budget import Budget
from harness.rounds.memory import ONE_HEAP, count_memory
from harness.rounds.planning import timed_metric
from harness.rounds.team import Fault, Team
from harness.rounds.visits import Visits
from harness.runs.model import CPU, MEMORY_METRICS, TIME

# On less, the two clocks' own cost would pass for a second thread.
_SHORTEST_WATCHED_SECONDS = 0.002
_CLOCK_TICK = 1e-9


class EngineTimingTask(Visits[Contest]):
    """Engines load together, and then run one at a time, on one thread or on `all_cores`.

    Nothing is pinned: an engine that ignores its thread count has to be able to show it.
    """

    stage = Stage.TIME
    # These figures are absolute, and a copy of a process pays for every page that it first writes to.
    forks = False

    def __init__(
        self,
        trials: Sequence[Contest],
        engines: Sequence[Environment | None],
        budget: Budget,
        all_cores: bool,
    ) -> None:
        super().__init__(trials, engines, budget, all_cores)
        self.exclusive = True
        self._repeats: dict[tuple[Contest, int], int] = {}

    def standing(self, trial: Contest) -> list[Standing]:
        return ["decided" if trial.settled(timed_metric(trial.workload, self.all_cores)) else "open"]

    def visit(self, team: Team, trial: Contest, number: int) -> None:
        workload, sides = trial.workload, trial.running
        # A warm case's output is checked on cold caches and, a round later, on warm ones.
        # A cold case must not see its text before it is timed.
        warm = workload.definition.cache == "warm"
        team.prepare(workload)
        if (warm and number == 0) or not trial.timed:
            _check(team, trial)
        if not trial.timed:
            return
        seconds = {side: self._time(team, trial, side) for side in random.sample(sides, len(sides))}
        team.use(sides)
        if number == int(warm):
            _check(team, trial)
        trial.record(timed_metric(workload, self.all_cores), seconds)

    def _time(self, team: Team, trial: Contest, side: int) -> float:
        workload = trial.workload
        team.use([side])
        reply, repeat = time_passes(team, workload, self._repeats.get((trial, side), 1))
        self._repeats[trial, side] = repeat
        clock = (
            clocks.cpu_seconds if timed_metric(workload, self.all_cores) == CPU else clocks.unqueued_seconds
        )
        if self.all_cores:
            clock = clocks.wall_seconds
        elif reply["wall"] >= _SHORTEST_WATCHED_SECONDS:
            found = trial.case.checks[side]
            found.cores = max(found.cores, reply["cpu"] / reply["wall"])
        return max(clock(reply), _CLOCK_TICK) / (workload.count * repeat)


def _check(team: Team, trial: Contest) -> None:
    for side, given in zip(trial.running, team.outputs(), strict=True):
        trial.check_outputs(side, given, team.streamed)


class EngineMemoryTask(Visits[Contest]):
    """One engine's memory: a pass of its own for each case, which repeats too well to need a second."""

    stage = Stage.MEMORY
    hands_on = False
    variables = ONE_HEAP

    def __init__(
        self, trials: Sequence[Contest], engines: Sequence[Environment | None], budget: Budget, side: int
    ) -> None:
        super().__init__(trials, engines, budget)
        self.problems: list[str] = []
        self._side = side
        self._engine = engines[side]
        self._done: set[Contest] = set()

    def sides(self, trial: Contest) -> list[int]:
        """It waits for a timed round, so that a short budget goes to time first."""
        counted = any(series.metric in MEMORY_METRICS for series in trial.case.series)
        due = counted and trial not in self._done and self._side in trial.running
        return [self._side] * (due and trial.rounds(TIME) > 0)

    def company(self, trial: Contest) -> object:
        return trial

    def standing(self, trial: Contest) -> list[Standing]:
        return ["open"] if self.sides(trial) else []

    def visit(self, team: Team, trial: Contest, number: int) -> None:
        team.prepare(trial.workload)
        for metric, value in count_memory(team, trial.workload).counts[0].items():
            trial.record(metric, {self._side: value})
        self._done.add(trial)

    def failed(self, trial: Contest, fault: Fault) -> None:
        """The timings still stand."""
        self._done.add(trial)
        if self._engine and (outcome := fault.outcomes[self._side]).state != "unsupported":
            engine, why = self._engine.side.label, cause(outcome.detail)
            self.problems.append(f"{trial.case.name}: counting the memory of {engine} failed. {why}")
