"""One round over the cases of one model: which process each case gets, and what follows a fault."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import ClassVar, Generic, Protocol, TypeVar

from harness.environments.environment import Environment
from harness.rounds.agenda import Stage, Standing
from harness.rounds.budget import Budget
from harness.rounds.cores import core_count
from harness.rounds.planning import estimated_cost
from harness.rounds.team import Fault, Spared, Team
from harness.workloads.workload import Workload


class Visited(Protocol):
    workload: Workload
    forks: bool  # whether it may run in a copy of a process

    @property
    def running(self) -> list[int]:
        """The sides that still take part."""

    def fail(self, fault: Fault, threads: int) -> None: ...


T = TypeVar("T", bound=Visited)
Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], object]) -> list[list[Item]]:
    groups: dict[object, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def by_model(trials: Iterable[T]) -> list[list[T]]:
    """The small models count as one."""
    return grouped(trials, lambda trial: trial.workload.is_small or trial.workload.model)


def _loads(trial: Visited) -> bool:
    return trial.workload.definition.operation == "load"


class Visits(Generic[T]):
    """A task that starts a worker a side, and visits each undecided case. Subclasses say what a visit is."""

    stage: Stage
    first_rounds = step = 1
    forks: ClassVar[bool] = True
    hands_on: ClassVar[bool] = True  # the model that a `load` case loaded serves the next cases
    variables: ClassVar[dict[str, str]] = {}

    def __init__(
        self,
        trials: Sequence[T],
        environments: Sequence[Environment | None],
        budget: Budget,
        all_cores: bool = False,
    ) -> None:
        self.exclusive = self.all_cores = all_cores
        self.cost = estimated_cost(*(trial.workload for trial in trials))
        self.trials = trials
        self.budget = budget
        self.threads = core_count() if all_cores else 1
        self._environments = environments

    def standing(self, trial: T) -> list[Standing]:
        raise NotImplementedError

    def visit(self, team: Team, trial: T, number: int) -> None:
        raise NotImplementedError

    def sides(self, trial: T) -> list[int]:
        return trial.running

    def company(self, trial: T) -> object:
        """Without copies, cases for which this is equal share a process: warm ones on the same text."""
        case = trial.workload.definition
        return (repr(case.setup), case.corpus) if case.cache == "warm" and not _loads(trial) else trial

    def failed(self, trial: T, fault: Fault) -> None:
        trial.fail(fault, self.threads)

    def copy(self, team: Team, workload: Workload) -> bool:
        return team.fork(workload)

    def dismiss(self, team: Team, visited: list[T]) -> None:
        """The last that happens to a team that met no fault."""

    def standings(self) -> list[Standing]:
        return [standing for trial in self.trials for standing in self.standing(trial)]

    def _due(self, trial: T) -> bool:
        return bool(self.sides(trial) and set(self.standing(trial)) - {"decided"})

    def run_round(self, number: int) -> None:
        self.run_on(self._environments, number)

    def run_on(self, all_sides: Sequence[Environment | None], number: int) -> None:
        groups = grouped(filter(self._due, self.trials), self.company)
        groups.sort(key=lambda group: not _loads(group[0]))
        waiting = [trial for group in groups for trial in group]
        while waiting := [trial for trial in waiting if self.sides(trial)]:
            self.budget.check()
            sides = {side for trial in waiting for side in self.sides(trial)}
            environments = [e if side in sides else None for side, e in enumerate(all_sides)]
            team = Team(
                environments, self.budget, threads=self.threads, first=number, variables=self.variables
            )
            try:
                with team:
                    self._use(team, waiting, number)
            except Fault as fault:
                # A worker that failed is not trusted again. What is left of the case gets new ones.
                trial = waiting[0]
                if team.in_copy and self._never_promised_to_fork(fault, min(sides)):
                    trial.forks = False
                else:
                    self.failed(trial, fault)
                waiting = list(filter(self._due, waiting))

    def _never_promised_to_fork(self, fault: Fault, base: int) -> bool:
        """Only a later version of an engine that survives a fork is held to it."""
        engines = [environment and environment.side.engine for environment in self._environments]
        broken = [side for side, outcome in fault.outcomes.items() if outcome.broke]
        return any(side == base or engines[side] != engines[base] for side in broken)

    def _visited(self, team: Team, trial: T, number: int) -> bool:
        """Our own worker is none the worse for refusing a case, and an engine can take seconds to start."""
        try:
            self.visit(team, trial, number)
        except Fault as fault:
            refused = not any(outcome.broke for outcome in fault.outcomes.values())
            if not (isinstance(fault, Spared) or (refused and team.has("behaviour"))):
                raise
            self.failed(trial, fault)
            return False
        return True

    def _use(self, team: Team, waiting: list[T], number: int) -> None:
        """Takes cases off `waiting` for as long as the team has a process that is fit for the next."""
        visited: list[T] = []
        while waiting:
            first = waiting[0]
            hands_on = _loads(first) and self.hands_on
            team.use(self.sides(first) or team.workers)
            # One case would leave the next a heap that differs between the sides, which is worth 2%.
            copied = len(waiting) > 1 and self.forks and first.forks and not hands_on
            copied = copied and self.copy(team, first.workload)
            company = self.company(first)
            group = [first] if copied else list(takewhile(lambda t: self.company(t) == company, waiting))  # noqa: B023
            for trial in group:
                if sides := [side for side in self.sides(trial) if side in team.workers]:
                    team.use(sides)
                    visited += [trial] * self._visited(team, trial, number)
                if copied:
                    team.leave()
                del waiting[0]
            if not (copied or (hands_on and team.has("fork") and not any(map(_loads, waiting)))):
                break
        self.dismiss(team, visited)
