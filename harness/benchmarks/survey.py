"""The first run of each side's program: which benchmarks it has, and which of them fail."""

from collections.abc import Sequence

from msgspec import Struct

from harness.benchmarks.program import Program, Reading
from harness.readers.failures import WHOLE_RUN
from harness.rounds.budget import Budget, OutOfTime
from harness.runs.model import Outcome


class Survey(Struct, eq=False):
    label: str
    programs: Sequence[Program | None]  # None where a side lacks the program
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


def survey(label: str, programs: Sequence[Program | None], budget: Budget) -> Survey:
    readings: list[Reading] = []
    for program in programs:
        # Base shows how long head may take before it counts as hung.
        expected = next((side.seconds for side in readings if side.found and not side.failure), None)
        reading = program.run(None, budget, expected) if program else Reading()
        # Base's failure excuses head, so it gets a second try: here, or later a benchmark at a time.
        if program and reading.failure and not readings and not program.tool.selects:
            reading = program.run(None, budget, expected)
        readings.append(reading)
    result = Survey(label, programs, readings)
    failing = [pair for pair in zip(programs, readings, strict=True) if pair[1].failure]
    known = list(dict.fromkeys(name for side in readings for name in side.found))
    for program, side in failing:
        assert program is not None
        try:
            isolated = _failing_alone(program, side, known, result, budget) if program.tool.selects else None
        except OutOfTime:
            isolated = None  # it is a failure all the same
        if isolated is not None:
            side.failed = isolated
        else:
            side.failed = {name: side.failure for name in known if name not in side.found} | side.failed
        if not side.failed:
            side.failed[WHOLE_RUN] = side.failure
    return result


def _failing_alone(
    program: Program, side: Reading, known: list[str], result: Survey, budget: Budget
) -> dict[str, str]:
    """A crash takes the later benchmarks with it, and may follow a result. So each is run alone."""
    expected = min(
        (other.seconds / len(other.found) for other in result.readings if other.found), default=None
    )
    # Go lists, and also blames, the parent of a benchmark.
    covered = {*known, *(name.partition("/")[0] for name in known)}
    unseen = [name for name in (*program.listed(budget), *side.failed) if name not in covered]
    failed = {}
    for name in dict.fromkeys(known + unseen):
        alone = program.run([name], budget, expected)
        side.found |= alone.found
        if alone.failure:
            failed[name] = alone.failure
    return failed
