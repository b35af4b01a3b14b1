"""Whose fault a failed request is."""

from collections.abc import Sequence

from harness.environments.environment import Environment
from harness.rounds.budget import Budget
from harness.rounds.team import Fault, Team
from harness.runs.model import Outcome
from harness.workloads.inputs import Workload


def outcomes_after(
    fault: Fault, environments: Sequence[Environment], workload: Workload, budget: Budget, threads: int
) -> list[Outcome]:
    """A side that was not at fault has not yet shown that it works, so it runs the case alone."""
    outcomes = [
        fault.outcomes.get(side) or _outcome_alone(environment, workload, budget, threads)
        for side, environment in enumerate(environments)
    ]
    if any(outcome.state == "ok" for outcome in outcomes):
        # Silence is a hang after all, once the other side has done the same work.
        return [Outcome("failed", o.detail) if o.state == "unreached" else o for o in outcomes]
    return outcomes


def _outcome_alone(environment: Environment, workload: Workload, budget: Budget, threads: int) -> Outcome:
    try:
        with Team([environment], budget, threads=threads) as alone:
            alone.prepare(workload)
            alone.outputs()
    except Fault as fault:
        return fault.outcomes[0]
    return Outcome()
