"""Trying the cases that share a model and its set-up."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec import structs

from harness.check import samples
from harness.check.answers import Answers, Reference, judge_answers, outputs_of
from harness.check.escapes import judge_escapes
from harness.check.model import Sign, failure
from harness.check.sitting import Sitting
from harness.environments.environment import Environment
from harness.rounds.budget import Budget
from harness.rounds.outputs import outcome_of
from harness.rounds.team import Team
from harness.runs.model import Outcome
from harness.workloads.workload import Workload


class ModelSurvey:
    def __init__(self, environment: Environment, reference: Reference, budget: Budget) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self.signs: list[Sign] = []
        self._environment = environment
        self._reference = reference
        self._budget = budget
        self._answers: list[Answers] = []
        self._timed: set[str] = set()

    def run(self, workloads: Sequence[Workload]) -> None:
        refused: dict[Outcome, set[str]] = {}
        common: Outcome | None = None
        with Sitting(self._environment, self._budget) as sitting:
            for workload in sorted(workloads, key=_order):
                outcome = common or sitting.attempt(partial(self._try, workload))
                self.outcomes[workload.name] = outcome
                if outcome.broke:
                    self._add(workload, [failure(outcome)])
                operations = refused.setdefault(outcome, set())
                operations.add(workload.definition.operation)
                # One reason for two operations, before any has worked, is the model's. One hang is enough.
                if (len(operations) > 1 and not self._answers) or outcome.state == "unreached":
                    common = outcome
        self._judge()

    def _try(self, workload: Workload, team: Team) -> Outcome:
        answers = Answers(team, samples.few(workload))
        if workload.is_probed and (outcome := outcome_of(answers.first)) != Outcome():
            return outcome
        operation = workload.definition.operation
        if workload.takes_text and operation not in self._timed:
            self._add(workload, judge_escapes(team, workload))
            self._timed.add(operation)
        self._answers.append(answers)
        return Outcome()

    def _judge(self) -> None:
        # Trainers break ties in their own ways, and their outputs' shape is checked as it arrives.
        answered = [answers for answers in self._answers if not answers.sample.definition.training]
        expected = self._reference([answers.sample for answers in answered])
        with Sitting(self._environment, self._budget) as sitting:

            def ask(workload: Workload) -> object:
                return sitting.attempt(lambda team: outputs_of(team, workload))

            for answers, outputs in zip(answered, expected, strict=True):
                self._add(answers.sample, judge_answers(answers, outputs, self._reference, ask))

    def _add(self, workload: Workload, signs: Iterable[Sign]) -> None:
        self.signs += [structs.replace(sign, case=workload.name) for sign in signs]


def _order(workload: Workload) -> tuple[bool, bool]:
    """Loading needs a fresh process, and an operation is timed in its first case, best on prose."""
    return workload.definition.operation != "load", workload.definition.corpus != "big"
