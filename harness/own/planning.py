"""Finding the shortest runs that still give each benchmark's result, by trying them."""

from msgspec import structs

from harness.own.calm import Calm
from harness.own.cores import ALL_CORES, can_pin
from harness.own.program import ProgramRun
from harness.own.survey import FirstRuns
from harness.own.tasks import BenchmarkTask, RunMethod
from harness.rounds.budget import Budget
from harness.rounds.ledger import Ledger
from harness.runs.model import TIME


def plan_tasks(
    survey: FirstRuns, ledgers: dict[str, Ledger], budget: Budget, calm: Calm
) -> list[BenchmarkTask]:
    """A benchmark may need the ones before it, or several cores. Such a one runs as it did at first."""
    seconds = max(side.seconds for side in survey.readings)
    whole = RunMethod(survey=survey, selects=False, pinned=False, seconds=seconds, calm=calm)
    left = dict(ledgers)
    tasks = []

    def assign(method: RunMethod, names: list[str]) -> BenchmarkTask:
        group = {name: left.pop(name) for name in names}
        tasks.append(task := BenchmarkTask(method, group, budget))
        task.blame(*survey.flukes(names))
        timed = {n: g for n, g in group.items() if any(s.metric == ALL_CORES for s in g.case.series)}
        if timed and method.pinned:
            tasks.append(BenchmarkTask(structs.replace(method, pinned=False), timed, budget))
        else:
            for ledger in timed.values():
                ledger.case.series = [series for series in ledger.case.series if series.metric != ALL_CORES]
        return task

    def attempt(names: list[str], selects: bool) -> None:
        method = structs.replace(whole, selects=selects, pinned=can_pin())

        def failing(readings: list[ProgramRun]) -> list[int]:
            return [side for side, reading in enumerate(readings) if method.culprits(names, side, reading)]

        first = trials = method.run(names, budget)
        if failing(first) == [1]:
            # If it does not recur, the method was not the cause, and head has failed.
            trials = method.run(names, budget)
        if not failing(trials):
            method = structs.replace(method, seconds=sum(trial.seconds for trial in trials) / 2)
            assign(_steadied(method, names, trials, budget), names).blame_readings(names, first)

    for names in _groups(survey, list(left), budget):
        attempt(names, selects=True)
    if left and can_pin():
        attempt(list(left), selects=False)
    if left:
        assign(whole, list(left))
    return tasks


def _steadied(method: RunMethod, names: list[str], trials: list[ProgramRun], budget: Budget) -> RunMethod:
    """A benchmark that loads a model for a second should not be timed for a hundredth of one."""
    program, name = method.survey.programs[0], names[0]
    times = [trial.found.get(name, {}).get(TIME) for trial in trials]
    operation = max(method.value_of(time) if time else 0.0 for time in times)
    if not (program and method.selects and operation) or names[1:]:
        return method
    if not (flags := program.steadying(name, operation, method.seconds)):
        return method
    steady = structs.replace(method, flags=flags)
    trial = steady.run(names, budget, [0])[0]
    # The set-up may turn out to be part of every repetition.
    if steady.culprits(names, 0, trial) or trial.seconds > 2 * method.seconds:
        return method
    return structs.replace(steady, seconds=trial.seconds)


def _groups(survey: FirstRuns, names: list[str], budget: Budget) -> list[list[str]]:
    """One benchmark each, unless starting the program costs several times what a benchmark does."""
    program, first = survey.programs[0], survey.readings[0]
    if program is None or not survey.selects():
        return []
    idle = program.run([], budget, first.seconds)
    if idle.found:
        return []  # the selection does not reach the tool
    size = 1
    if not any(side.failure for side in survey.readings):
        each = max(first.seconds - idle.seconds, 1e-3) / len(first.found)
        size = max(1, int(idle.seconds / each))
    return [names[start : start + size] for start in range(0, len(names), size)]
