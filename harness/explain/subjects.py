"""The two kinds of case that can be profiled: a suite's, and a project's own benchmark."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from harness.comparison.model import Row
from harness.environments.environment import Environment
from harness.explain import loops, sampling, stacks
from harness.explain.difference import scaled
from harness.explain.model import Costs, Sampler, Stack
from harness.explain.profilers import go
from harness.explain.profilers.profiler import Unprofiled
from harness.explain.profilers.pyspy import PY_SPY
from harness.explain.recording import Attach, ProfiledProgram, empty_folder, no_profile
from harness.own.calm import Calm
from harness.own.cases import Entry
from harness.own.program import Program
from harness.own.tools import GoTest, Pytest
from harness.rounds.budget import Budget
from harness.workloads.workload import Workload

_MEMORY_SECONDS = 1.0


class Subject(Protocol):
    notes: list[str]
    memory_grain: float  # the share of a memory profile that one sample may stand for

    def samplers(self, row: Row, budget: Budget) -> list[Sampler]: ...

    def allocations(self, row: Row, budget: Budget) -> Sequence[Costs]: ...


class SuiteCase:
    memory_grain = 0.0

    def __init__(self, environments: Sequence[Environment], workload: Workload) -> None:
        self._environments = environments
        self._workload = workload
        self.notes: list[str] = []

    def samplers(self, row: Row, budget: Budget) -> list[Sampler]:
        return [sampling.sampler(side, self._workload, row.metric, budget) for side in self._environments]

    def allocations(self, row: Row, budget: Budget) -> Sequence[Costs]:
        return sampling.trace_memory(self._environments, self._workload, row.metric, budget)


class OwnBenchmark:
    """Its tool chooses how often it runs, so a profile gives only shares, of memory too."""

    memory_grain = 0.001

    def __init__(self, environments: Sequence[Environment], entry: Entry, calm: Calm) -> None:
        assert entry.survey is not None
        programs = [program for program in entry.survey.programs if program]
        self._sides = list(zip(programs, (str(side.folder) for side in environments), strict=True))
        self._name = entry.name
        self._calm = calm
        self._among_others = bool(entry.survey.names()[1:]) and not programs[0].runs_alone()
        self.notes: list[str] = []

    def samplers(self, row: Row, budget: Budget) -> list[Sampler]:
        return [self._sampler(program, folder, budget) for program, folder in self._sides]

    def _sampler(self, program: Program, folder: str, budget: Budget) -> Sampler:
        known = {GoTest: [go.GO], Pytest: [PY_SPY]}.get(type(program.tool), [])
        recorder = ProfiledProgram(partial(self._run, program, budget), known)

        def sample(seconds: float) -> list[Stack]:
            samples = recorder.sample(seconds)
            kept = loops.measured(samples)
            found = [stacks.own(kept[stack], folder) for stack in samples if stack in kept]
            return self._its_own(found) if self._among_others else found

        return sample

    def _its_own(self, found: list[Stack]) -> list[Stack]:
        named = loops.under_name(found, self._name)
        covered = "only the function of that name, with its callees" if named else "all of them"
        self.notes = [f"The command runs several benchmarks together. The profile covers {covered}."]
        return named or found

    def _run(
        self, program: Program, budget: Budget, attach: Attach, seconds: float, begin: Callable[[], None]
    ) -> tuple[str, float]:
        with self._calm.moment(pinned=True):
            begin()
            log, succeeded = program.run_at_length(self._name, seconds, attach, budget)
        if not succeeded:
            raise no_profile(log, "It failed under the profiler.")
        return log, float("inf")

    def allocations(self, row: Row, budget: Budget) -> Sequence[Costs]:
        if row.metric not in go.MEMORY_COLUMNS or not isinstance(self._sides[0][0].tool, GoTest):
            raise Unprofiled("Of a [command]'s memory, only Go's is profiled. Use `harness bisect`.")
        costs = []
        for (program, place), total in zip(self._sides, (row.base, row.head), strict=True):
            with empty_folder() as folder:
                attach = partial(go.attach_memory, folder=folder)
                self._run(program, budget, attach, _MEMORY_SECONDS, lambda: None)
                amounts = go.amounts(folder, go.MEMORY_COLUMNS[row.metric])
            kept = loops.measured(amounts, other_threads=False)
            own = Counter[Stack]()
            for stack, inner in kept.items():
                own[stacks.own(inner, place)] += amounts[stack]
            costs.append(scaled(own, (total or 0) / (own.total() or 1)))
        return costs
