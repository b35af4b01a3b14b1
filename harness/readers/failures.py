"""Places a side's failures on the cases that they took down."""

import re
from collections import defaultdict

from harness.readers.model import Context, Failure, Results
from harness.runs.model import Case, Outcome

WHOLE_RUN = "(benchmark run)"

_PROCESSOR_SUFFIX = re.compile(r"-\d+$")


def mark_failures(cases: list[Case], sides: list[Results], keys: list[str]) -> None:
    """Set the `failed` outcomes, and add a case for each failure that no case accounts for."""
    if not any(_failures(sides, index) for index in range(len(sides))):
        return
    named: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        # Go leaves the `-8` off the name of a benchmark that fails in its first iteration.
        for name in {case.name, _PROCESSOR_SUFFIX.sub("", case.name)}:
            named[name].append(case)
    for index in range(len(sides)):
        failures = _failures(sides, index)
        parents = {parent for failure in failures for parent in _parents(failure.name)}
        absent = [case for case in cases if case.outcomes[index].state == "absent"]
        for failure in sorted(failures, key=lambda failure: not failure.name):
            name = failure.name or WHOLE_RUN
            if name in parents and not named[name]:
                continue  # Go repeats a failure for each enclosing benchmark
            hit = _within(named[name], failure.context, keys)
            if not hit or not failure.name:
                prefix = f"{failure.name}/" if failure.name else ""
                hit += _within(
                    [case for case in absent if case.name.startswith(prefix)], failure.context, keys
                )
            if not hit:
                # The other sides did finish their run, but they never had this benchmark.
                others = Outcome("absent") if failure.name else Outcome()
                hit = [Case(name=name, outcomes=[others] * len(sides), context=failure.context)]
                cases += hit
                named[name] += hit
            for case in hit:
                if case.outcomes[index].state != "failed":
                    case.outcomes[index] = Outcome("failed", failure.log)


def _failures(sides: list[Results], index: int) -> list[Failure]:
    side, base = sides[index], sides[0]
    if base.finished and not side.finished and not side.failures and _size(side) < _size(base):
        return [
            Failure("", "The log is cut short: it has fewer results than base's, and lacks its closing line.")
        ]
    return side.failures


def _size(results: Results) -> int:
    return sum(len(metric.samples) or 1 for found in results.benchmarks for metric in found.metrics.values())


def _parents(name: str) -> list[str]:
    return [name[:position] for position, character in enumerate(name) if character == "/"]


def _within(cases: list[Case], scope: Context, keys: list[str]) -> list[Case]:
    wanted = [(key, scope[key]) for key in keys if key in scope]
    return [case for case in cases if all(case.context.get(key, value) == value for key, value in wanted)]
