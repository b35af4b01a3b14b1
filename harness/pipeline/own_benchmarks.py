"""Measuring sides whose project has benchmarks of its own."""

from collections.abc import Collection, Sequence

from harness.environments.builder import build_environment
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.own.cases import BUILD, Entry
from harness.own.cores import settled
from harness.own.session import OwnSession
from harness.pipeline.request import Request
from harness.pipeline.routes import OWN, Routed
from harness.readers.failures import filtered
from harness.rounds.budget import Budget
from harness.runs.machine import describe_machine
from harness.runs.model import ALL_METRICS, OUTPUT, Case, Outcome, Run
from harness.runs.names import unmatched
from harness.runs.shards import shard_of
from harness.sides.changes import benchmarks_digest
from harness.sides.plan import Plan
from harness.sides.plans import make_plans
from harness.sides.words import Worktree


def check_request(plans: Sequence[Plan], request: Request) -> None:
    for plan in plans:
        if not plan.command:
            raise HarnessError(
                f"'{plan.side.label}' cannot run the benchmarks of a [command] table. Give two revisions."
            )
    if request.suites or request.model or request.corpus:
        raise HarnessError("--suite, --model and --corpus do not apply to a [command] table. Use --filter.")


class OwnBenchmarks:
    def __init__(
        self, environments: Sequence[Environment], request: Request, metrics: Collection[str]
    ) -> None:
        check_request([environment.plan for environment in environments], request)
        if OUTPUT in request.only or set(metrics) == {OUTPUT}:
            raise HarnessError("A [command] table's outputs cannot be compared. Leave out `--only output`.")
        self._filters = request.filters
        # Before the budget starts, and because nothing may run beside a round.
        self._machine = describe_machine()
        # Asking for all of our metrics includes the tool's own.
        wanted = None if set(metrics) >= set(ALL_METRICS) else metrics
        self._session = OwnSession(environments, request.given_budget(), wanted)
        self._entries = find_own(self._session, request)
        if request.only and all(_has_nothing(entry.case) for entry in self._entries):
            if not isinstance(request, Routed) or request.alone:
                raise HarnessError(f"No benchmark reports {' or '.join(request.only)}. Leave out --only.")
            self._entries = []
        digest = benchmarks_digest(environments[-1].plan)
        for entry in self._entries:
            entry.case.context = {"benchmarks": digest}
        self.rows = sum(len(entry.case.series) for entry in self._entries)
        self.spent = self._session.budget.spent()

    def identity(self) -> object:
        return self._filters, self.rows

    def measure(self, run: Run, budget: Budget, part: tuple[int, int] | None) -> None:
        entries = self._entries
        if part:
            # Timings differ between machines, and every machine must make the same split.
            chosen = shard_of({entry.case.name: 1.0 for entry in entries}, *part)
            entries = [entry for entry in entries if entry.case.name in chosen]
        self._session.budget = budget
        run.machine = self._machine
        run.cases += self._session.measure(entries, run.planned_rows)
        run.notes += self._session.notes


def _has_nothing(case: Case) -> bool:
    return case.outcomes == [Outcome()] * 2 and not (case.series or case.lost_metrics)


def find_own(session: OwnSession, request: Request) -> list[Entry]:
    """The benchmarks that the request chooses, under the names that they have in a run."""
    if not isinstance(request, Routed):
        return session.find(request.filters, request.thresholds())
    exact = not request.shared and not any(glob.startswith(OWN) for glob in request.filters)
    entries = session.find(request.filters if exact else (), request.thresholds())
    for entry in entries:
        entry.case.name = request.name_of(entry.case.name)
    names = [entry.case.name for entry in entries]
    if not request.filters or exact or names == [BUILD]:
        return entries
    idle = unmatched(names, request.shared)
    kept = filtered(names, [glob for glob in request.filters if glob not in idle])
    return [entry for entry in entries if entry.case.name in kept]


def list_own(request: Request) -> list[Case]:
    """Only a run can tell the names, so the working tree is built and run once."""
    plans = make_plans([Worktree()], request.project)
    check_request(plans, request)
    session = OwnSession([build_environment(plans[0], request.interpreter())], None, None)
    cases = [settled(entry.case, 1) for entry in find_own(session, request)]
    if cases and not any(case.series for case in cases):
        raise HarnessError(
            f"{cases[0].outcomes[0].detail}\nNo benchmark ran. Correct the code, or [command]."
        )
    return cases
