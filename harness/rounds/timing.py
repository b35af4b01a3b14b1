"""Timed rounds: a fresh pair of workers runs every undecided case of a group."""

from harness.rounds import clocks, schedules, turns
from harness.rounds.cores import core_count
from harness.rounds.ledger import Standing
from harness.rounds.planning import estimated_cost, timed_metric
from harness.rounds.replies import Reply
from harness.rounds.team import Fault, Team
from harness.rounds.trial import Bench, Trial
from harness.runs.model import CPU

_COARSEST_TICK = 0.02


class TimingTask:
    """On one core, or by the wall clock on `all_cores`."""

    step = 2

    def __init__(self, trials: list[Trial], bench: Bench, all_cores: bool) -> None:
        self.exclusive = self._all_cores = all_cores
        self.cost = estimated_cost(*(trial.workload for trial in trials))
        self._trials = self._undecided = trials
        self._suspects: set[Trial] = set()
        self._bench = bench
        self._threads = core_count() if all_cores else 1
        self._schedules: dict[Trial, schedules.Schedule] = {}
        self._checks: dict[Trial, set[int]] = {trial: set() for trial in trials}

    def standings(self) -> list[Standing]:
        found = {t: t.standing([timed_metric(t.workload, self._all_cores)])[0] for t in self._trials}
        self._suspects = {trial for trial, standing in found.items() if standing == "suspect"}
        self._undecided = [trial for trial, standing in found.items() if standing != "decided"]
        return list(found.values())

    def run_round(self, number: int) -> float:
        waiting, checking = list(self._undecided), 0.0
        while waiting := [trial for trial in waiting if trial.healthy]:
            with self._bench.team(number, self._threads) as team:
                try:
                    while waiting:
                        trial = waiting.pop(0)
                        if trial.healthy and self._has_time(trial, number):
                            checking += self._time(team, trial, number)
                    break
                except Fault as error:
                    fault = error
            # A worker that failed is not trusted again: the other cases get a new pair.
            trial.blame(fault, self._threads)
        return checking

    def _has_time(self, trial: Trial, number: int) -> bool:
        return number < self.step or trial in self._suspects or self._bench.budget.spare() > 0

    def _time(self, team: Team, trial: Trial, number: int) -> float:
        """Returns the seconds spent on a check of outputs that later rounds skip."""
        workload, checking = trial.workload, 0.0
        team.prepare(workload)
        warm = workload.definition.cache == "warm"
        # The first two rounds check the output: one on cold caches, one on warm. Trainers vary, so always.
        check = number % 2 not in self._checks[trial]
        if warm:
            if check and number % 2 == 0:
                checking = trial.check_outputs(team)
            warm_up = team.ask_all(turns.run_request(0, workload.count))
            expected = team.elapsed
            seconds = list(map(clocks.wall_seconds if self._all_cores else clocks.own_seconds, warm_up))
            schedule = schedules.warm_schedule(workload.count, seconds, self._all_cores)
            schedule = self._schedules.setdefault(trial, schedule)
        else:
            schedule, expected = schedules.cold_schedule(workload.count, self._all_cores), None
        replies = turns.play(team, schedule, expected)
        if workload.definition.training:
            trial.check_outputs(team)
        elif check and number % 2 == warm:
            checking = trial.check_outputs(team)
        self._checks[trial].add(number % 2)

        metric = timed_metric(trial.workload, self._all_cores)
        if self._all_cores:
            by_slice = [list(map(clocks.calm_wall_seconds, side)) for side in replies]
        else:
            clock = clocks.cpu_seconds if metric == CPU else clocks.own_seconds
            by_slice = [[sum(map(clock, runs)) for runs in side] for side in replies]
        _check_clocks(team, replies, by_slice)
        calls = workload.count * schedule.passes * schedule.repeat
        trial.record(number, {metric: [sum(side) / calls for side in by_slice]})
        if not self._all_cores:
            trial.add_profile(schedule.slices, by_slice)
        return checking


def _check_clocks(team: Team, replies: list[list[list[Reply]]], seconds: list[list[float]]) -> None:
    """No time at all would pass for an improvement. A coarse clock may miss brief work, though."""
    stopped = {
        side: worker.failure("The worker reported no CPU time for a whole round.")
        for side, worker in enumerate(team.workers)
        if not any(seconds[side]) and sum(r["wall"] for runs in replies[side] for r in runs) > _COARSEST_TICK
    }
    if stopped:
        raise Fault(stopped)
