"""Measuring a project's own benchmarks on two sides."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from harness.environments.accidents import build_failure
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.own.calm import Calm
from harness.own.cases import Entry, entries_of, unbuilt
from harness.own.cores import settled
from harness.own.discovery import programs_of
from harness.own.narrowing import narrowed
from harness.own.planning import plan_tasks
from harness.own.program import Program
from harness.own.survey import FirstRuns, survey
from harness.rounds.budget import CAP_SECONDS, Budget, OutOfTime
from harness.rounds.ledger import Ledger
from harness.rounds.scheduler import run_tasks
from harness.runs.model import CPU, TIME, Case
from harness.settings.thresholds import Thresholds
from harness.system import children

_PATIENT_SECONDS = 3600.0  # nothing tells how long a first run may take


class OwnSession:
    def __init__(
        self, environments: Sequence[Environment], seconds: float | None, metrics: Collection[str] | None
    ) -> None:
        """With no `seconds`, there is only a cap. With no `metrics`, all are measured."""
        self._given = seconds
        self._metrics = metrics
        self._failures = [environment.failure for environment in environments]
        self._programs: list[dict[str, Program]] = []
        for side, environment in enumerate(environments):
            try:
                self._programs.append({} if environment.failure else programs_of(environment))
            except children.CommandFailed as error:
                self._failures[side] = build_failure(environment.side, error)
        self.budget = Budget(seconds or _PATIENT_SECONDS, hard=bool(seconds))
        self.notes: list[str] = []

    def find(self, filters: Sequence[str], thresholds: Thresholds) -> list[Entry]:
        if any(self._failures):
            return unbuilt(self._failures, filters)
        surveys = self._survey(filters)
        if metrics := sorted({metric for found in surveys for metric in found.one_sided_metrics()}):
            self.notes.append(f"Not compared where only one side reports it: {', '.join(metrics)}.")
        return entries_of(surveys, filters, thresholds, self._metrics)

    def _survey(self, filters: Sequence[str]) -> list[FirstRuns]:
        labels = sorted({label for side in self._programs for label in side})
        programs = {label: [side.get(label) for side in self._programs] for label in labels}
        surveys = []
        try:
            for label, sides in narrowed(programs, filters, self.budget).items():
                found = survey(label, sides, self.budget)
                if found.readings[0].failure and sides != programs[label]:
                    # A benchmark may need one that was left out.
                    found = survey(label, programs[label], self.budget)
                surveys.append(found)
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

    def measure(self, entries: list[Entry], rows: int) -> list[Case]:
        """`rows` is the size of the whole comparison, of which these entries may be a shard."""
        ledgers = [Ledger(entry.case, rows) for entry in entries]
        by_program = defaultdict[FirstRuns, dict[str, Ledger]](dict)
        for entry, ledger in zip(entries, ledgers, strict=True):
            if entry.survey and entry.case.series:
                by_program[entry.survey][entry.name] = ledger
        self.budget.seconds = self._given or CAP_SECONDS
        calm = Calm(self.budget)
        try:
            tasks = [task for found in by_program.items() for task in plan_tasks(*found, self.budget, calm)]
        except OutOfTime:
            tasks = []
        run_tasks(tasks, self.budget)
        # Only a threaded case has `cpu` without its `time` being of interest.
        threaded = self._metrics is not None and CPU in self._metrics and TIME not in self._metrics
        parallel = [ledger for task in tasks for ledger in task.parallel()]
        return [settled(ledger.result(), rows, threaded or ledger in parallel) for ledger in ledgers]
