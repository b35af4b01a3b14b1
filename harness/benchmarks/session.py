"""Measuring a project's own benchmarks on two sides."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from harness.benchmarks.discovery import programs_of
from harness.benchmarks.program import Program
from harness.benchmarks.survey import Survey, survey
from harness.benchmarks.tasks import BenchmarkTask, plan_tasks
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.readers.failures import WHOLE_RUN
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.ledger import Ledger
from harness.rounds.scheduler import run_tasks
from harness.runs.model import Case, Outcome, Series
from harness.runs.names import check_filters, matches
from harness.settings.thresholds import Thresholds
from harness.system import children
from harness.system.progress import say

BUILD = "(build)"

_FIRST_ROUND_LIMIT = 3600.0
# By default there is time for many rounds if they are short, and for a few however long they are.
_MANY_ROUNDS, _FEW_ROUNDS = 150, 12
_LEAST_SECONDS, _USUAL_SECONDS = 30.0, 120.0


class Entry(Struct):
    survey: Survey
    name: str  # within its program
    case: Case


def default_budget(spent: float, round_seconds: float) -> float:
    usual = min(max(_MANY_ROUNDS * round_seconds, _LEAST_SECONDS), _USUAL_SECONDS)
    return float(round(max(usual, spent + _FEW_ROUNDS * round_seconds)))


class Session:
    def __init__(self, environments: Sequence[Environment], seconds: float | None) -> None:
        self._environments = environments
        self._given = seconds
        self._failures = [environment.failure for environment in environments]
        self._programs: list[dict[str, Program]] = []
        if not any(self._failures):
            self._programs = list(map(self._compile, range(len(environments))))
        self._entries: dict[str, Entry] = {}
        self.budget = Budget(seconds or _FIRST_ROUND_LIMIT)
        self.notes: list[str] = []

    def _compile(self, side: int) -> dict[str, Program]:
        environment = self._environments[side]
        try:
            return programs_of(environment)
        except children.CommandFailed as error:
            self._failures[side] = f"{environment.side.label} did not build:\n{error}"
            return {}

    def find_cases(
        self, filters: Sequence[str], thresholds: Thresholds, metrics: Collection[str] | None
    ) -> list[Case]:
        """Run everything once. The cases have their outcomes, and no values yet."""
        if any(self._failures):
            outcomes = [Outcome("failed", log) if log else Outcome() for log in self._failures]
            # A filter that is a whole name keeps it, for those who follow one case through many revisions.
            names = [glob for glob in filters if not set(glob) & set("*?[")] or [BUILD]
            return [Case(name=name, outcomes=list(outcomes)) for name in dict.fromkeys(names)]

        def wanted(name: str) -> bool:
            return not filters or matches(name, filters) or any(glob.startswith(name) for glob in filters)

        surveys = self._survey(wanted)
        counts = Counter(name for found in surveys for name in found.names())
        for found in surveys:
            for name in found.names():
                unique = f"{name} [{found.label}]" if counts[name] > 1 else name
                case = Case(name=unique, outcomes=found.outcomes(name), title=name * (unique != name))
                case.series = _series(found, name, unique, thresholds, metrics)
                self._entries[unique] = Entry(found, name, case)
        if not filters:
            return [entry.case for entry in self._entries.values()]
        chosen = [entry for name, entry in self._entries.items() if matches(name, filters)]
        crashes = [entry for entry in self._entries.values() if entry.name == WHOLE_RUN]
        if not crashes:
            check_filters(list(self._entries), filters)
        return [entry.case for entry in chosen or crashes]

    def _survey(self, wanted: Callable[[str], bool]) -> list[Survey]:
        labels = sorted({label for side in self._programs for label in side})
        try:
            surveys = [
                survey(label, [side.get(label) for side in self._programs], self.budget, wanted)
                for label in labels
            ]
        except OutOfTime:
            raise HarnessError(
                f"The budget of {self.budget.seconds:g} s ended during the first run of the benchmarks. "
                "Raise --budget, or shorten them through the tool's own flags in 'run'."
            ) from None
        if not any(found.names() for found in surveys):
            log = max((side.log for found in surveys for side in found.readings), key=len)
            raise HarnessError(
                f"'run' gave no benchmark result. It printed:\n{log or '(nothing)'}\n"
                "Check that it runs benchmarks. If it writes them to a file, set 'results' to that file's "
                "path from the folder of harness.toml."
            )
        return surveys

    def measure(self, cases: list[Case], rows: int) -> list[Case]:
        """`rows` is the size of the whole comparison, of which these cases may be a shard."""
        ledgers = {case.name: Ledger(case, rows) for case in cases}
        by_program: dict[str, tuple[Survey, dict[str, Ledger]]] = {}
        for case in cases:
            if case.series:
                entry = self._entries[case.name]
                by_program.setdefault(entry.survey.label, (entry.survey, {}))[1][entry.name] = ledgers[
                    case.name
                ]
        try:
            tasks = [task for found in by_program.values() for task in plan_tasks(*found, self.budget)]
        except OutOfTime:
            tasks = []
        if tasks:
            self._settle_budget(tasks)
            run_tasks(tasks, self.budget)
        return [ledger.result() for ledger in ledgers.values()]

    def _settle_budget(self, tasks: list[BenchmarkTask]) -> None:
        if self._given:
            return
        spent, round_seconds = self.budget.spent(), sum(task.cost for task in tasks)
        self.budget = Budget(default_budget(spent, round_seconds), spent)
        for task in tasks:
            task.budget = self.budget
        note = f"A first round took {round_seconds:.2g} s, so the budget is {self.budget.seconds:g} s."
        say(f"{note} --budget sets another.")
        self.notes.append(note)


def _series(
    found: Survey, name: str, case_name: str, thresholds: Thresholds, metrics: Collection[str] | None
) -> list[Series]:
    if any(outcome.state != "ok" for outcome in found.outcomes(name)):
        return []
    base, head = found.readings[0].found.get(name, {}), found.readings[-1].found.get(name, {})
    return [
        Series(
            metric=metric,
            unit=first.unit,
            values=[[], []],
            better=first.better,
            exact=first.exact,
            threshold=thresholds.of(case_name, metric),
        )
        for metric, first in base.items()
        if metric in head and (metrics is None or metric in metrics)
    ]
