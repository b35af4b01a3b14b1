"""Timed rounds: every engine gets a fresh worker. They load together, and then run one at a time."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from harness.leaderboard.entrants import Entrant
from harness.leaderboard.passes import time_passes
from harness.leaderboard.trial import Trial
from harness.rounds import clocks
from harness.rounds.budget import Budget
from harness.rounds.cores import core_count
from harness.rounds.ledger import Standing
from harness.rounds.planning import estimated_cost, timed_metric
from harness.rounds.team import Fault, Team
from harness.runs.model import CPU

# On less, the two clocks' own cost would pass for a second thread.
_SHORTEST_WATCHED_SECONDS = 0.002
_CLOCK_TICK = 1e-9


class TimingTask:
    """The cases that share their workers, on one thread or on `all_cores`.

    Nothing is pinned: an engine that ignores its thread count has to be able to show it.
    """

    exclusive = True
    step = 1

    def __init__(
        self, trials: list[Trial], entrants: Sequence[Entrant], budget: Budget, all_cores: bool
    ) -> None:
        self.cost = len(entrants) * estimated_cost(*(trial.workload for trial in trials))
        self._trials = trials
        self._entrants = entrants
        self._budget = budget
        self._all_cores = all_cores
        self._teams: dict[int, Team] = {}
        self._repeats: dict[tuple[Trial, int], int] = {}

    def _settled(self, trial: Trial) -> bool:
        return trial.settled(timed_metric(trial.workload, self._all_cores))

    def standings(self) -> list[Standing]:
        return ["decided" if self._settled(trial) else "open" for trial in self._trials]

    def run_round(self, number: int) -> None:
        try:
            for trial in self._trials:
                if not self._settled(trial):
                    self._time(trial, number)
        finally:
            for side in list(self._teams):
                self._dismiss(side)

    def _time(self, trial: Trial, number: int) -> None:
        workload, metric = trial.workload, timed_metric(trial.workload, self._all_cores)
        clock = clocks.cpu_seconds if metric == CPU else clocks.unqueued_seconds
        clock = clocks.wall_seconds if self._all_cores else clock
        seconds: dict[int, float] = {}

        def prepare(side: int) -> None:
            self._team(side).prepare(workload)

        def check(side: int) -> None:
            team = self._team(side)
            trial.check_outputs(side, team.outputs()[0], team.streamed)

        def time(side: int) -> None:
            reply, repeat = time_passes(self._team(side), workload, self._repeats.get((trial, side), 1))
            self._repeats[trial, side] = repeat
            seconds[side] = max(clock(reply), _CLOCK_TICK) / (workload.count * repeat)
            if not self._all_cores and reply["wall"] >= _SHORTEST_WATCHED_SECONDS:
                found = trial.case.checks[side]
                found.cores = max(found.cores, reply["cpu"] / reply["wall"])

        # A warm case's output is checked on cold caches and, a round later, on warm ones.
        # A cold case must not see its text before it is timed.
        warm = workload.definition.cache == "warm"
        self._each(trial, prepare, core_count())
        if warm and number == 0:
            self._each(trial, check, core_count())
        self._each(trial, time, 1)
        if number == int(warm):
            self._each(trial, check, core_count())
        trial.record(metric, seconds)

    def _each(self, trial: Trial, step: Callable[[int], None], at_once: int) -> None:
        """Take a step with each engine that is still running, in a new order every time."""

        def attempt(side: int) -> None:
            try:
                step(side)
            except Fault as fault:
                trial.case.outcomes[side] = fault.outcomes[0]
                self._dismiss(side)  # the other cases get a new worker

        sides = random.sample(trial.running, len(trial.running))
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(attempt, sides))

    def _team(self, side: int) -> Team:
        if side not in self._teams:
            environment = self._entrants[side].environment
            assert environment is not None
            threads = core_count() if self._all_cores else 1
            self._teams[side] = Team([environment], self._budget, threads=threads)
        return self._teams[side]

    def _dismiss(self, side: int) -> None:
        self._teams.pop(side).close()
