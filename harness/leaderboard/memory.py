"""One engine's memory on one case: a pass of its own, which repeats too well to need a second."""

from harness.environments.environment import Environment
from harness.leaderboard.trial import Trial
from harness.phrases import cause
from harness.rounds.budget import Budget
from harness.rounds.ledger import Standing
from harness.rounds.memory import count_memory
from harness.rounds.planning import estimated_cost
from harness.rounds.team import Fault, Team
from harness.runs.model import TIME


class MemoryTask:
    exclusive = False
    step = 1

    def __init__(self, trial: Trial, side: int, environment: Environment, budget: Budget) -> None:
        self.cost = estimated_cost(trial.workload)
        self.trial = trial
        self.problem = ""
        self._side = side
        self._environment = environment
        self._budget = budget
        self._done = False

    @property
    def due(self) -> bool:
        """It waits for a timed round, so that a short budget goes to time first."""
        return not self._done and self._side in self.trial.running and self.trial.rounds(TIME) > 0

    def standings(self) -> list[Standing]:
        return ["open"] if self.due else []

    def run_round(self, number: int) -> None:
        workload = self.trial.workload
        try:
            with Team([self._environment], self._budget) as team:
                team.prepare(workload)
                for metric, value in count_memory(team, workload)[0].items():
                    self.trial.record(metric, {self._side: value})
        except Fault as fault:
            # The timings still stand.
            if (outcome := fault.outcomes[0]).state != "unsupported":
                engine, why = self._environment.side.label, cause(outcome.detail)
                self.problem = f"{workload.name}: counting the memory of {engine} failed. {why}"
        self._done = True
