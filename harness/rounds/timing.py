"""Timed rounds: a fresh pair of workers runs every undecided case of a group."""

from harness.rounds import turns
from harness.rounds.cores import core_count
from harness.rounds.ledger import Standing
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial
from harness.runs.model import CPU, TIME


def timed_metric(trial: Trial, exclusive: bool) -> str:
    return CPU if trial.case.threaded and not exclusive else TIME


class TimingTask:
    """On one core, or, if `exclusive`, by the wall clock on all of them."""

    step = 2

    def __init__(self, trials: list[Trial], bench: Bench, cost: float, exclusive: bool) -> None:
        self.exclusive = exclusive
        self.cost = cost
        self._trials = self._undecided = trials
        self._bench = bench
        self._threads = core_count() if exclusive else 1
        self._schedules: dict[Trial, turns.Schedule] = {}
        self._checks: dict[Trial, set[int]] = {trial: set() for trial in trials}

    def standings(self) -> list[Standing]:
        found = {trial: trial.standing([timed_metric(trial, self.exclusive)])[0] for trial in self._trials}
        self._undecided = [trial for trial, standing in found.items() if standing != "decided"]
        return list(found.values())

    def run_round(self, number: int) -> None:
        waiting = list(self._undecided)
        while waiting := [trial for trial in waiting if trial.healthy]:
            with self._bench.team(number, self._threads) as team:
                try:
                    while waiting:
                        trial = waiting.pop(0)
                        if trial.healthy:
                            self._time(team, trial, number)
                    return
                except Fault as error:
                    fault = error
            # A worker that failed is not trusted again: the other cases get a new pair.
            trial.blame(fault, self._threads)

    def _time(self, team: Team, trial: Trial, number: int) -> None:
        workload = trial.workload
        tokens = int(team.prepare(workload)[0].get("tokens", 0))
        warm = workload.definition.cache == "warm"
        # The first two rounds check the output: one on cold caches, one on warm. Trainers vary, so always.
        check = number % 2 not in self._checks[trial]
        if warm:
            if check and number % 2 == 0:
                trial.check_outputs(team, tokens)
            warm_up = team.ask_all(turns.run_request(0, workload.count))
            expected = team.elapsed
            seconds = list(map(turns.wall_seconds if self.exclusive else turns.own_seconds, warm_up))
            schedule = turns.warm_schedule(workload.count, seconds, self.exclusive)
            schedule = self._schedules.setdefault(trial, schedule)
        else:
            schedule, expected = turns.cold_schedule(workload.count, self.exclusive), None
        replies = turns.play(team, schedule, expected)
        if workload.definition.training or (check and number % 2 == warm):
            trial.check_outputs(team, tokens)
        self._checks[trial].add(number % 2)

        metric = timed_metric(trial, self.exclusive)
        if self.exclusive:
            by_slice = [list(map(turns.calm_wall_seconds, side)) for side in replies]
        else:
            clock = turns.cpu_seconds if metric == CPU else turns.own_seconds
            by_slice = [[sum(map(clock, runs)) for runs in side] for side in replies]
        calls = workload.count * schedule.passes * schedule.repeat
        trial.record(number, {metric: [sum(side) / calls for side in by_slice]})
        if not self.exclusive:
            trial.add_profile(schedule.slices, by_slice)
