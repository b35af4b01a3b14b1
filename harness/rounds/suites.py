"""Measuring the suites' cases on two sides."""

from collections.abc import Callable, Collection, Sequence

from harness.environments.environment import Environment
from harness.environments.layouts import may_differ_by_layout
from harness.phrases import first_of
from harness.rounds.agenda import Task
from harness.rounds.blocking import BlockingTask
from harness.rounds.budget import Budget
from harness.rounds.checks import OutputTask
from harness.rounds.growth import GrowthTask
from harness.rounds.locating import LocatingTask
from harness.rounds.memory import MemoryTask
from harness.rounds.planning import empty_case
from harness.rounds.scheduler import run_tasks
from harness.rounds.timing import RelinkedTask, TimingTask
from harness.rounds.trial import Bench, Trial
from harness.rounds.visits import by_model
from harness.runs.model import ALL_METRICS, ASPECTS, LEAK_METRICS, OUTPUT, P99, TIME, Case, Outcome
from harness.settings.thresholds import Thresholds
from harness.workloads.workload import Workload


def measure_suites(
    environments: Sequence[Environment],
    workloads: Sequence[Workload],
    thresholds: Thresholds,
    budget: Budget,
    *,
    rows: int = 0,
    min_rounds: int = 0,
    metrics: Collection[str] = ALL_METRICS,
    meanwhile: Callable[[], None] = lambda: None,
) -> tuple[list[Case], list[str]]:
    """The cases, and notes on them. `rows` is the size of the whole comparison, if this is a part of it."""
    cases = [empty_case(workload, thresholds, metrics) for workload in workloads]
    if any(environment.failure for environment in environments):
        for case in cases:
            case.outcomes = [Outcome("failed", e.failure) if e.failure else Outcome() for e in environments]
            case.series = []
        meanwhile()
        return cases, []

    bench = Bench(environments, budget, may_differ_by_layout(*environments), min_rounds)
    rows = rows or sum(len(case.series) for case in cases)
    trials = [Trial(workload, case, rows, bench) for workload, case in zip(workloads, cases, strict=True)]
    tasks = [task for group in by_model(trials) for task in _tasks(group, bench, metrics)]
    with bench.metronomes:
        run_tasks(tasks, budget, meanwhile)
    if relinked := [trial.case.name for trial in trials if trial.relinked]:
        names = first_of(relinked, 3)
        bench.notes.append(f"To rule out code layout, each round had a fresh link of both sides: {names}.")
    return [_finished(trial) for trial in trials], list(dict.fromkeys(bench.notes))


def _tasks(trials: list[Trial], bench: Bench, metrics: Collection[str]) -> list[Task]:
    tasks: list[Task] = [TimingTask(trials, bench, all_cores=False), MemoryTask(trials, bench)]
    tasks += [RelinkedTask(trials, bench), GrowthTask(trials, bench), BlockingTask(trials, bench)]
    if {OUTPUT, *ASPECTS["time"]} & set(metrics):
        threaded = [trial for trial in trials if trial.case.threaded]
        # Timing on all cores compares the outputs as it goes.
        timed = [trial for trial in threaded if trial.standing((TIME, P99))]
        checked = [trial for trial in threaded if trial not in timed and OUTPUT in metrics]
        for trial in trials:
            trial.checks_due = {False, trial in (*timed, *checked)}
        tasks += [OutputTask(trials, bench), OutputTask(checked, bench, all_cores=True)]
        tasks.append(TimingTask(timed, bench, all_cores=True))
    if set(ASPECTS["time"]) <= set(metrics):
        tasks.append(LocatingTask(trials, bench))
    return tasks


def _finished(trial: Trial) -> Case:
    case = trial.result()
    case.unchecked = bool(trial.checks_due)
    # Beside other rows, the absence of a leak goes without saying.
    shown = [s for s in case.series if s.metric not in LEAK_METRICS or any(s.values[-1])]
    case.series = shown or case.series
    if trial.manner.unseen:
        trial.bench.notes.append(f"{case.name}: a side remembers whole inputs, so each was timed only once.")
    if trial.manner.finish:
        trial.bench.notes.append(f"{case.name}: a side puts work off, so reading the results was timed too.")
    return case
