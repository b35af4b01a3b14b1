"""The whole check of one engine."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from harness.check import samples
from harness.check.answers import Reference
from harness.check.clocks import judge_clocks
from harness.check.kinds import BY_ITS_CLOCKS
from harness.check.model import Checked, Sign, Support, conclude, failure
from harness.check.provenance import judge_origins
from harness.check.survey import ModelSurvey
from harness.environments.environment import Environment
from harness.phrases import cause
from harness.rounds.budget import Budget
from harness.rounds.cores import lane_count
from harness.rounds.memory import count_memory
from harness.rounds.team import Fault, Team
from harness.rounds.visits import grouped
from harness.rounds.worker import ForeignCode
from harness.runs.model import Outcome
from harness.settings.config import Project
from harness.workloads.workload import Workload


class Examination:
    def __init__(self, environment: Environment, project: Project, budget: Budget) -> None:
        self._environment = environment
        self._project = project
        self._budget = budget
        self._outcomes: dict[str, Outcome] = {}
        self._signs: list[Sign] = []
        self._memory: list[str] = []

    def run(self, workloads: Sequence[Workload], reference: Reference) -> Checked:
        try:
            self._examine(workloads, reference)
        except Fault as fault:
            self._signs.append(failure(fault.outcomes[0]))
        except ForeignCode as error:
            self._signs.append(Sign("wrong-code", str(error)))
        cases = [_support(w, self._outcomes[w.name]) for w in workloads if w.name in self._outcomes]
        return conclude(self._environment.side.label, cases, _explaining(self._signs), self._memory)

    def _examine(self, workloads: Sequence[Workload], reference: Reference) -> None:
        if self._environment.failure:
            self._signs.append(Sign("build", self._environment.failure))
            return
        with Team([self._environment], self._budget) as team:
            team.greet()
        self._survey(workloads, reference)
        if supported := [workload for workload in workloads if self._outcomes[workload.name].state == "ok"]:
            self._try_the_worker(min(supported, key=_unfitness))
        elif not self._signs:
            reasons = dict.fromkeys(cause(outcome.detail) for outcome in self._outcomes.values())
            self._signs.append(Sign("nothing-supported", "\n".join(list(reasons)[:3])))

    def _survey(self, workloads: Sequence[Workload], reference: Reference) -> None:
        groups = grouped(workloads, lambda w: (w.model, repr(w.definition.setup)))
        surveys = [ModelSurvey(self._environment, reference, self._budget) for _ in groups]
        with ThreadPoolExecutor(lane_count()) as lanes:
            try:
                list(lanes.map(ModelSurvey.run, surveys, groups))
            except BaseException:
                self._budget.cancel()  # or the other lanes would go on
                raise
        for survey in surveys:
            self._outcomes |= survey.outcomes
            self._signs += survey.signs

    def _try_the_worker(self, workload: Workload) -> None:
        """What does not depend on the case: its clocks, its code, its exit and its counts of memory."""
        sample = samples.few(workload)
        with Team([self._environment], self._budget) as team:
            if workload.definition.operation not in ("load", "train"):
                self._signs += judge_clocks(team, workload)
            team.prepare(sample)
            team.outputs()
            self._signs += judge_origins(self._environment, team.workers[0].origins, self._project)
            self._signs += [Sign("exit", outcome.detail) for outcome in team.end().values()]
        with Team([self._environment], self._budget) as team:
            team.prepare(sample)
            try:
                self._memory = sorted(count_memory(team, sample).counts[0])
            except Fault as fault:
                if fault.outcomes[0].broke:
                    raise


def _unfitness(workload: Workload) -> tuple[object, ...]:
    """Plain encoding of prose, on a model that is quick to load, shows the most for the least."""
    case = workload.definition
    size = workload.model.stat().st_size if workload.model else 0
    makes_tokenizers = case.operation in ("load", "train")
    return (
        makes_tokenizers,
        case.operation != "encode",
        bool(workload.setup_calls()),
        case.corpus != "big",
        size,
    )


def _explaining(signs: list[Sign]) -> list[Sign]:
    """Without those that only follow from another."""
    kinds = {sign.kind for sign in signs}
    following = set(BY_ITS_CLOCKS) if "clock" in kinds else set()
    if kinds & {"lazy", "remembers", "constant"}:
        following.add("slice")
    if "special-tokens" in kinds:
        following.add("reference")
    return [sign for sign in signs if sign.kind not in following]


def _support(workload: Workload, outcome: Outcome) -> Support:
    case = workload.definition
    return Support(
        name=workload.name,
        model=case.model,
        operation=case.operation,
        setup=[case.training.algorithm] if case.training else [name for name, _ in workload.setup_calls()],
        state=outcome.state,
        reason=cause(outcome.detail),
    )
