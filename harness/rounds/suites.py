"""Measuring the suites' cases on two sides."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from harness.environments.environment import Environment
from harness.rounds.budget import Budget
from harness.rounds.locating import LocatingTask
from harness.rounds.memory import MEMORY_METRICS, MemoryTask
from harness.rounds.scheduler import Task, run_tasks
from harness.rounds.timing import TimingTask, timed_metric
from harness.rounds.trial import Bench, Trial
from harness.runs.model import CPU, MEMORY_UNITS, TIME, Case, Outcome, Series
from harness.settings.thresholds import Thresholds
from harness.workloads.inputs import Workload

ALL_METRICS = (TIME, CPU, *MEMORY_METRICS)


def metrics_of(workload: Workload, wanted: Collection[str] = ALL_METRICS) -> list[str]:
    return [m for m in ALL_METRICS if m in wanted and (m != CPU or workload.definition.threaded)]


def estimated_cost(workload: Workload) -> float:
    """Rough seconds for a round, from the input alone, so that every machine splits shards alike."""
    loading = workload.model.stat().st_size / 1e7 if workload.model else 0.0
    weight = 8 if workload.definition.training else 2 if workload.definition.threaded else 1
    return 0.1 + loading + weight * workload.text_bytes / 1e6


def empty_case(workload: Workload, thresholds: Thresholds, metrics: Collection[str] = ALL_METRICS) -> Case:
    name, definition = workload.name, workload.definition
    series = [
        Series(
            metric=metric,
            unit=MEMORY_UNITS.get(metric, "second"),
            values=[[], []],
            threshold=thresholds.of(name, metric, definition.threaded),
        )
        for metric in metrics_of(workload, metrics)
    ]
    return Case(
        name=name,
        outcomes=[Outcome(), Outcome()],
        series=series,
        hash=workload.hash,
        cache=definition.cache,
        threaded=definition.threaded,
    )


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
    for group in _groups(trials):
        for exclusive in (False, True):
            chosen = [
                t
                for t in group
                if (t.case.threaded or not exclusive) and timed_metric(t, exclusive) in metrics
            ]
            if chosen:
                tasks.append(
                    TimingTask(chosen, bench, sum(estimated_cost(t.workload) for t in chosen), exclusive)
                )
    if set(metrics) & set(MEMORY_METRICS):
        libraries = [environment.memray() for environment in environments]
        tasks += [MemoryTask(t, bench, 2 * estimated_cost(t.workload), libraries) for t in trials]
    if metrics == ALL_METRICS:
        tasks += [LocatingTask(trial, bench, estimated_cost(trial.workload)) for trial in trials]
    run_tasks(tasks, budget, meanwhile)
    return [trial.finish(unbalanced=MEMORY_METRICS) for trial in trials], list(dict.fromkeys(bench.notes))


def sharing_key(workload: Workload) -> object:
    """Warm cases on the same tokenizer and text share their workers. A cold case has its own."""
    case = workload.definition
    return (workload.model, repr(case.setup), case.corpus) if case.cache == "warm" else workload.name


def _groups(trials: list[Trial]) -> list[list[Trial]]:
    groups = defaultdict[object, list[Trial]](list)
    for trial in trials:
        groups[sharing_key(trial.workload)].append(trial)
    return list(groups.values())
