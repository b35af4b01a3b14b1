"""Timed rounds: every engine gets a fresh worker. They load together, and then run one at a time."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from harness.leaderboard.contest import Contest
from harness.leaderboard.entrants import Entrant
from harness.leaderboard.passes import time_passes, unqueued_seconds
from harness.rounds import turns
from harness.rounds.budget import Budget
from harness.rounds.cores import core_count
from harness.rounds.ledger import Standing
from harness.rounds.suites import estimated_cost
from harness.rounds.team import Fault, Team
from harness.runs.model import CPU

# On less, the two clocks' own cost would pass for a second thread.
_SHORTEST_WATCHED_SECONDS = 0.002
_CLOCK_TICK = 1e-9


class Heat:
    """The cases that share their workers, on one thread or on `all_cores`.

    Nothing is pinned: an engine that ignores its thread count has to be able to show it.
    """

    exclusive = True
    step = 1

    def __init__(
        self, contests: list[Contest], entrants: Sequence[Entrant], budget: Budget, all_cores: bool
    ) -> None:
        self.cost = len(entrants) * sum(estimated_cost(contest.workload) for contest in contests)
        self._contests = contests
        self._entrants = entrants
        self._budget = budget
        self._all_cores = all_cores
        self._teams: dict[int, Team] = {}
        self._repeats: dict[tuple[Contest, int], int] = {}

    def _settled(self, contest: Contest) -> bool:
        return contest.settled(contest.timed_metric(self._all_cores))

    def standings(self) -> list[Standing]:
        return ["decided" if self._settled(contest) else "open" for contest in self._contests]

    def run_round(self, number: int) -> None:
        try:
            for contest in self._contests:
                if not self._settled(contest):
                    self._race(contest, number)
        finally:
            for side in list(self._teams):
                self._dismiss(side)

    def _race(self, contest: Contest, number: int) -> None:
        workload, metric = contest.workload, contest.timed_metric(self._all_cores)
        clock = turns.cpu_seconds if metric == CPU else unqueued_seconds
        clock = turns.wall_seconds if self._all_cores else clock
        streamed: dict[int, int] = {}
        seconds: dict[int, float] = {}

        def prepare(side: int) -> None:
            streamed[side] = int(self._team(side).prepare(workload)[0].get("tokens", 0))

        def check(side: int) -> None:
            given = self._team(side).ask_all({"do": "outputs"})[0]["outputs"]
            contest.check_outputs(side, given, streamed[side])

        def time(side: int) -> None:
            reply, repeat = time_passes(self._team(side), workload, self._repeats.get((contest, side), 1))
            self._repeats[contest, side] = repeat
            seconds[side] = max(clock(reply), _CLOCK_TICK) / (workload.count * repeat)
            if not self._all_cores and reply["wall"] >= _SHORTEST_WATCHED_SECONDS:
                found = contest.case.checks[side]
                found.cores = max(found.cores, reply["cpu"] / reply["wall"])

        # A warm case's output is checked on cold caches and, a round later, on warm ones.
        # A cold case must not see its text before it is timed.
        warm = workload.definition.cache == "warm"
        self._each(contest, prepare, core_count())
        if warm and number == 0:
            self._each(contest, check, core_count())
        self._each(contest, time, 1)
        if number == int(warm):
            self._each(contest, check, core_count())
        contest.record(metric, seconds)

    def _each(self, contest: Contest, step: Callable[[int], None], at_once: int) -> None:
        """Take a step with each engine that is still running, in a new order every time."""

        def attempt(side: int) -> None:
            try:
                step(side)
            except Fault as fault:
                contest.case.outcomes[side] = fault.outcomes[0]
                self._dismiss(side)  # the other cases get a new worker

        sides = random.sample(contest.running, len(contest.running))
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(attempt, sides))

    def _team(self, side: int) -> Team:
        if side not in self._teams:
            environment = self._entrants[side].environment
            assert environment is not None
            threads, seed = core_count() if self._all_cores else 1, random.randrange(10**8, 10**9)
            self._teams[side] = Team([environment], self._budget, threads=threads, seed=seed)
        return self._teams[side]

    def _dismiss(self, side: int) -> None:
        self._teams.pop(side).__exit__()
