"""The first run of each side's program: which benchmarks it has, and which of them fail."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from harness.benchmarks.program import Program, Reading
from harness.readers.failures import WHOLE_RUN
from harness.rounds.budget import Budget
from harness.runs.model import Outcome

Pair = Sequence[Program | None]  # None where a side lacks the program


class Survey(Struct):
    label: str
    programs: Pair
    readings: list[Reading]

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for side in self.readings for name in (*side.found, *side.failed)))

    def outcomes(self, name: str) -> list[Outcome]:
        def outcome(side: Reading) -> Outcome:
            if name in side.failed:
                return Outcome("failed", side.failed[name])
            return Outcome() if name in side.found or name == WHOLE_RUN else Outcome("absent")

        return list(map(outcome, self.readings))

    def selects(self) -> bool:
        return all(program.tool.selects for program in self.programs if program)


def survey(label: str, programs: Pair, budget: Budget, wanted: Callable[[str], bool]) -> Survey:
    readings: list[Reading] = []
    for program in programs:
        # Base shows how long head may take before it counts as hung.
        expected = next((side.seconds for side in readings if side.found and not side.failure), None)
        readings.append(program.run(None, budget, expected) if program else Reading())
    result = Survey(label, programs, readings)
    failing = [
        (program, side) for program, side in zip(programs, readings, strict=True) if program and side.failure
    ]
    for program, side in failing:
        if program.tool.selects:
            side.failed = {}
    for program, side in failing:
        if program.tool.selects:
            _isolate(program, side, result, budget, wanted)
        else:
            side.failed = {
                name: side.failure for name in result.names() if name not in side.found
            } | side.failed
        if not side.failed:
            side.failed[WHOLE_RUN] = side.failure
    return result


def _isolate(
    program: Program, side: Reading, result: Survey, budget: Budget, wanted: Callable[[str], bool]
) -> None:
    """A crash takes the later benchmarks with it, and may follow a result. So each is run alone."""
    names = [name for name in result.names() if name != WHOLE_RUN]
    known = {name.partition("/")[0] for name in names} | set(names)
    names += [name for name in program.listed(budget) if name not in known]
    expected = min((other.seconds for other in result.readings if other.found), default=None)
    for name in filter(wanted, names):
        alone = program.run([name], budget, expected and expected / len(names))
        side.found |= alone.found
        if alone.failure:
            side.failed[name] = alone.failure
