"""One workload while it is being measured on a pair of sides."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from harness.environments.environment import Environment
from harness.rounds import outputs
from harness.rounds.budget import Budget, OutOfTime
from harness.rounds.faults import outcomes_after
from harness.rounds.ledger import Ledger
from harness.rounds.team import Fault, Team
from harness.runs.model import MEMORY_METRICS, TIMING_METRICS, Case, Outcome, Stretch
from harness.workloads.inputs import Workload

_STRETCHES = 32


class Bench(Struct, frozen=True):
    """What all rounds of a comparison share."""

    environments: Sequence[Environment]
    budget: Budget
    notes: list[str]
    min_rounds: int = 0  # to study the noise, rounds go on past the verdict
    findings: set[tuple[str, str]] = set()

    def team(self, number: int, threads: int = 1) -> Team:
        return Team(self.environments, self.budget, threads=threads, first=number % 2)


class Trial(Ledger):
    def __init__(self, workload: Workload, case: Case, rows: int, bench: Bench) -> None:
        super().__init__(case, rows, bench.min_rounds, bench.findings)
        self.workload = workload
        self.quoted: dict[int, int] = {}  # a stretch's start -> its item that slowed most
        self._bench = bench
        self._base_failed_before = False
        self._trained: tuple[list[dict[str, int]], ...] = ([], [])
        self._slices: list[tuple[int, int]] = []
        self._slice_seconds: list[list[float]] = []

    def check_outputs(self, team: Team) -> float:
        """Returns the seconds that the workers took."""
        base, head = team.outputs()
        difference = None
        if self.workload.definition.training:
            self._trained[0].extend(base)
            self._trained[1].extend(head)
        elif (difference := outputs.first_difference(self.workload, base, head)) and self._varies(base):
            self._bench.notes.append(f"{self.case.name}: base's output is random, so it was not compared.")
            difference = None
        with self.lock:
            self.case.difference = self.case.difference or difference
            if not self.case.digests:
                self.case.work, self.case.work_unit = outputs.work_of(self.workload, base, team.streamed)
                self.case.digests = [outputs.digest(base), outputs.digest(head)]
        return team.elapsed

    def _varies(self, first: list[Any]) -> bool:
        """Whether base disagrees with itself on every pass, as BPE with dropout does."""
        if self.case.difference:
            return False
        try:
            with Team(self._bench.environments[:1], self._bench.budget) as alone:
                alone.prepare(self.workload)
                return all(alone.outputs()[0] != first for _ in range(2))
        except (Fault, OutOfTime):
            return False

    def add_profile(self, slices: list[tuple[int, int]], seconds: list[list[float]]) -> None:
        """`seconds` has each side's time on each slice."""
        with self.lock:
            if not self._slices:
                self._slices, self._slice_seconds = slices, seconds
            elif slices == self._slices:
                for totals, added in zip(self._slice_seconds, seconds, strict=True):
                    totals[:] = map(sum, zip(totals, added, strict=True))

    def gives_base_another_try(self) -> bool:
        """Base's failure excuses head from the comparison, so it must be more than an accident."""
        first, self._base_failed_before = not self._base_failed_before, True
        return first

    def blame(self, fault: Fault, threads: int = 1) -> None:
        with self.lock:
            if not self.healthy:
                return
            states = {side: outcome.state for side, outcome in fault.outcomes.items()}
            if states == {0: "failed"} and self.gives_base_another_try():
                return
            # This stands if the budget ends before the other side has had its try.
            self.case.outcomes = [fault.outcomes.get(side, Outcome("unreached")) for side in range(2)]
        bench = self._bench
        self.case.outcomes = outcomes_after(fault, bench.environments, self.workload, bench.budget, threads)

    def is_slower(self) -> bool:
        return self.healthy and any(row.verdict == "regressed" for row in self.rows(TIMING_METRICS))

    def stretches(self) -> list[Stretch]:
        """The slices, joined into a few stretches, as yet without excerpts."""
        step = -(-len(self._slices) // _STRETCHES)
        return [
            Stretch(
                start=self._slices[at][0],
                stop=self._slices[at : at + step][-1][1],
                excerpt="",
                seconds=[sum(side[at : at + step]) for side in self._slice_seconds],
            )
            for at in (range(0, len(self._slices), step) if self._slices[1:] else ())
        ]

    def finish(self) -> Case:
        case = self.result(unbalanced=MEMORY_METRICS)
        case.difference = case.difference or outputs.training_difference(*self._trained)
        case.stretches = self.stretches()
        items = self.workload.read_items() if case.stretches else []
        for stretch in case.stretches:
            longest = max(range(stretch.start, stretch.stop), key=lambda index: len(str(items[index])))
            stretch.excerpt = outputs.excerpt(items[self.quoted.get(stretch.start, longest)])
        return case
