"""One workload while it is being measured on a pair of sides."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct, field

from harness.comparison.model import Row
from harness.comparison.paired import is_finding
from harness.environments.environment import Environment
from harness.rounds.budget import Budget
from harness.rounds.ledger import Ledger
from harness.rounds.manner import Manner
from harness.rounds.metronome import Metronomes
from harness.rounds.team import Fault, Team
from harness.runs.model import COARSE_METRICS, MEMORY_UNITS, P99, TIMING_METRICS, Case, Outcome
from harness.stats.paired import TIMING
from harness.workloads.workload import Workload

_REPEATABLE = (*MEMORY_UNITS, *COARSE_METRICS)

_MOST_BY_LAYOUT = 1.1


def _is_small_change(row: Row) -> bool:
    """It reaches the threshold, whether or not it is a finding yet."""
    if not (row.interval and row.ratio and row.threshold) or row.samples[0] < TIMING.min_rounds:
        return False
    low, high = row.interval
    least = max(low, 1 / high)
    reaches = row.verdict != "unchanged" and max(row.ratio, 1 / row.ratio) >= 1 + row.threshold
    return reaches and (least > 1 or is_finding(row)) and least < _MOST_BY_LAYOUT


class Bench(Struct, frozen=True):
    """What all rounds of a comparison share."""

    environments: Sequence[Environment]
    budget: Budget
    relinks: bool = False  # whether the sides can be timed in other layouts of their code
    min_rounds: int = 0  # to study the noise, rounds go on past the verdict
    notes: list[str] = []
    findings: set[tuple[str, str]] = set()
    changed_fields: set[str] = set()  # of outputs, where base was seen to agree with itself
    metronomes: Metronomes = field(default_factory=Metronomes)

    @property
    def one_engine(self) -> bool:
        return len({environment.side.engine for environment in self.environments}) == 1


class Trial(Ledger):
    def __init__(self, workload: Workload, case: Case, rows: int, bench: Bench) -> None:
        super().__init__(case, rows, bench.min_rounds, bench.findings, single=_REPEATABLE)
        self.workload = workload
        self.bench = bench
        self.forks = True
        self.manner = Manner()
        self.relinked = False  # its time on one core is taken on builds that are linked anew for each round
        self.checks_due: set[bool] = set()  # of its outputs: whether each is on all cores

    @property
    def running(self) -> list[int]:
        return [0, 1] if self.healthy else []

    def adopt(self, manner: Manner) -> None:
        """Rounds that were timed in another manner do not count."""
        with self.lock:
            if manner != self.manner:
                self.manner = manner
                self.forget((*TIMING_METRICS, P99))

    def doubt_layout(self, metric: str) -> None:
        """A small change may be no more than where the code lies. The rounds that showed it do not count."""
        with self.lock:
            if self.bench.relinks and not self.relinked and any(map(_is_small_change, self.rows([metric]))):
                self.relinked = True
                self.forget([metric])

    def fail(self, fault: Fault, threads: int) -> None:
        self.blame(fault.outcomes, partial(self._outcome_alone, threads))

    def _outcome_alone(self, threads: int, side: int) -> Outcome:
        try:
            with Team([self.bench.environments[side]], self.bench.budget, threads=threads) as alone:
                alone.prepare(self.workload)
                alone.outputs()
        except Fault as fault:
            return fault.outcomes[0]
        return Outcome()
