"""Timed rounds: a fresh pair of workers runs every undecided case of a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from harness.environments.environment import Environment
from harness.environments.layouts import relinked
from harness.rounds import clocks, schedules, turns
from harness.rounds.agenda import Stage, Standing
from harness.rounds.checks import check_outputs
from harness.rounds.manner import Manner, reworded
from harness.rounds.planning import timed_metric
from harness.rounds.replies import Reply
from harness.rounds.team import Fault, Team, fresh_seed
from harness.rounds.trial import Bench, Trial
from harness.rounds.visits import Visits
from harness.runs.model import CPU, IMPORT, P99, TIME
from harness.stats.paired import TIMING

_COARSEST_TICK = 0.02
_MOST_VOID_ROUNDS = 60
_NEVER_FREE = "Head uses fewer cores than base, and they were never free. Run it on a less busy machine."
_WARM_SECONDS = 0.003  # a briefer first pass says little about the next


class TimingTask(Visits[Trial]):
    """On one core, or by the wall clock on `all_cores`."""

    stage = Stage.TIME
    first_rounds = TIMING.min_rounds
    step = 2

    def __init__(self, trials: Sequence[Trial], bench: Bench, all_cores: bool) -> None:
        super().__init__(trials, bench.environments, bench.budget, all_cores)
        self._bench = bench
        self._way = schedules.way_for(all_cores)
        self._void = Counter[Trial]()
        self._manners: dict[int, dict[Trial, Manner]] = {}  # of each round that is running

    def run_round(self, number: int) -> None:
        # A manner that is found meanwhile voids this round, whose cases have their processes by then.
        self._manners[number] = {trial: trial.manner for trial in self.trials}
        with self.environments() as environments:
            self.run_on(environments, number)
        del self._manners[number]

    def environments(self) -> AbstractContextManager[Sequence[Environment]]:
        return nullcontext(self._bench.environments)

    def company(self, trial: Trial) -> object:
        # Another case on the same text would leave it in the engine's memory.
        return trial if trial.manner.unseen else super().company(trial)

    def standing(self, trial: Trial) -> list[Standing]:
        if self._void[trial] >= _MOST_VOID_ROUNDS:
            return []
        return trial.standing(self.metrics(trial))

    def metrics(self, trial: Trial) -> list[str]:
        """Those of the case that this task measures now."""
        metric = timed_metric(trial.workload, self.all_cores)
        own = self.all_cores or not trial.relinked
        return [*[metric] * own, *[P99] * (metric == TIME), *[IMPORT] * (not self.all_cores)]

    def visit(self, team: Team, trial: Trial, number: int) -> None:
        workload, manner = trial.workload, self._manners[number][trial]
        if workload.definition.operation == "load" and IMPORT in self.metrics(trial):
            self._time_import(team, trial, number)
        schedule, expected = self._warm_up(team, trial, manner, number)
        metric = timed_metric(workload, self.all_cores)
        if tail := P99 in self.metrics(trial) and bool(trial.standing([P99])):
            schedule = schedules.call_by_call(schedule, workload.count)
        with self._bench.metronomes.ticking() if schedule.together else nullcontext():
            replies = turns.play(team, schedule, expected, manner.finish)

        by_slice = [[self._seconds(runs, metric) for runs in side] for side in replies]
        seconds = list(map(sum, by_slice))
        _check_clocks(team, replies, seconds)
        if self.all_cores and True in trial.checks_due:
            check_outputs(team, trial, self.threads)
            trial.checks_due.discard(True)
        base, head = ([reply for runs in side for reply in runs] for side in replies)
        if self.all_cores and clocks.hides_lost_parallelism(base, head, self.threads):
            self._void[trial] += 1
            trial.explain_gap([metric], _NEVER_FREE)
            return
        calls = workload.count * schedule.passes * schedule.repeat
        with trial.lock:
            if trial.manner is manner:
                if metric in self.metrics(trial):
                    trial.record(number, {metric: [side / calls for side in seconds]})
                if not self.all_cores:
                    trial.doubt_layout(metric)
                if tail:
                    trial.record(number, {P99: [clocks.p99(side) / schedule.passes for side in by_slice]})

    def _seconds(self, runs: list[Reply], metric: str) -> float:
        if self.all_cores:
            return clocks.calm_wall_seconds(runs)
        return sum(map(clocks.cpu_seconds if metric == CPU else clocks.own_seconds, runs))

    def _time_import(self, team: Team, trial: Trial, number: int) -> None:
        with self._bench.metronomes.ticking() if self._way == "together" else nullcontext():
            team.greet()
        times = [team.workers[side].greeting.get("importing") for side in (0, 1)]
        if all(times):
            trial.record(number, {IMPORT: [clocks.own_seconds(side) for side in times if side]})
        else:
            trial.drop([IMPORT])

    def _warm_up(
        self, team: Team, trial: Trial, manner: Manner, number: int
    ) -> tuple[schedules.Schedule, float | None]:
        """Prepares the case. Returns how to time it, and how long a pass should take."""
        workload, once = trial.workload, schedules.single_pass(trial.workload.count, self._way)
        request = turns.run_request(0, workload.count, finish=manner.finish)
        team.prepare(reworded(workload) if manner.unseen else workload)
        if workload.definition.cache == "cold":
            return once, None
        replies = team.ask_all(request)
        expected = team.elapsed
        if manner.unseen:
            team.prepare(workload)
            return once, expected
        clock = clocks.wall_seconds if self.all_cores else clocks.own_seconds
        if max(map(clock, replies)) < _WARM_SECONDS:
            replies = team.ask_all(request)
        schedule = schedules.warm_schedule(workload.count, list(map(clock, replies)), self._way, number)
        return schedule, expected * schedule.repeat


class RelinkedTask(TimingTask):
    """Each round has its own layout of each side's code, so a layout is noise like any other."""

    def __init__(self, trials: Sequence[Trial], bench: Bench) -> None:
        super().__init__(trials, bench, all_cores=False)

    def metrics(self, trial: Trial) -> list[str]:
        return [timed_metric(trial.workload, all_cores=False)] * trial.relinked

    @contextmanager
    def environments(self) -> Iterator[Sequence[Environment]]:
        with ExitStack() as stack:
            yield [stack.enter_context(relinked(side, fresh_seed())) for side in self._bench.environments]


def _check_clocks(team: Team, replies: list[list[list[Reply]]], seconds: list[float]) -> None:
    """No time at all would pass for an improvement. A coarse clock may miss brief work, though."""
    stopped = {
        side: worker.failure("The worker reported no CPU time for a whole round.")
        for side, worker in team.workers.items()
        if not seconds[side] and sum(r["wall"] for runs in replies[side] for r in runs) > _COARSEST_TICK
    }
    if stopped:
        raise Fault(stopped)
