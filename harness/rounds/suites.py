"""Measuring the suites' cases on two sides."""

from collections.abc import Callable, Collection, Sequence

from harness.environments.environment import Environment
from harness.rounds.budget import Budget
from harness.rounds.locating import LocatingTask
from harness.rounds.memory import MemoryTask
from harness.rounds.planning import empty_case, sharing_workers, timed_metric
from harness.rounds.scheduler import Task, run_tasks
from harness.rounds.timing import TimingTask
from harness.rounds.trial import Bench, Trial
from harness.runs.model import ALL_METRICS, MEMORY_METRICS, Case, Outcome
from harness.settings.thresholds import Thresholds
from harness.workloads.inputs import Workload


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

    bench = Bench(environments, budget, [], min_rounds)
    rows = max(rows, sum(len(case.series) for case in cases))
    trials = [Trial(workload, case, rows, bench) for workload, case in zip(workloads, cases, strict=True)]
    tasks: list[Task] = []
    for group in sharing_workers(trials):
        threaded = [trial for trial in group if trial.case.threaded]
        for candidates, all_cores in ((group, False), (threaded, True)):
            if chosen := [t for t in candidates if timed_metric(t.workload, all_cores) in metrics]:
                tasks.append(TimingTask(chosen, bench, all_cores))
    if set(metrics) & set(MEMORY_METRICS):
        tasks += [MemoryTask(trial, bench) for trial in trials]
    if metrics == ALL_METRICS:
        tasks += [LocatingTask(trial, bench) for trial in trials]
    run_tasks(tasks, budget, meanwhile)
    return [trial.finish() for trial in trials], list(dict.fromkeys(bench.notes))
