"""Places a side's failures on the cases that they took down."""

import re
from collections import defaultdict
from collections.abc import Sequence

from harness.readers.model import Failure, Results
from harness.runs.model import Case, Outcome
from harness.runs.names import check_filters, matches

WHOLE_RUN = "(benchmark run)"

PROCESSOR_SUFFIX = re.compile(r"-\d+$")  # Go's

_NO_CLOSING_LINE = (
    "The log is cut short: it lacks some of base's results, and the closing line that base's has."
)


def filtered(names: Sequence[str], filters: Sequence[str]) -> set[str]:
    """A crash that no benchmark accounts for stays: it may have hidden one that was asked for."""
    crashes = {name for name in names if name.startswith(WHOLE_RUN)}
    if not crashes:
        check_filters(names, filters)
    return crashes | {name for name in names if matches(name, filters)}


def mark_failures(cases: list[Case], sides: list[Results], keys: list[str]) -> None:
    """Set the `failed` outcomes, and add a case for each failure that no case accounts for."""
    by_side = [side.failures + hidden_crashes(sides[0], side) for side in sides]
    if not any(by_side):
        return
    named: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        # Go leaves the `-8` off the name of a benchmark that fails in its first iteration.
        for name in {case.name, PROCESSOR_SUFFIX.sub("", case.name)}:
            named[name].append(case)
    for index, failures in enumerate(by_side):
        parents = {parent for failure in failures for parent in _parents(failure.name)}
        absent = _by_parent([case for case in cases if case.outcomes[index].state == "absent"])
        crashes = set()
        for failure in sorted(failures, key=lambda failure: not failure.name):
            name = failure.name or WHOLE_RUN
            if name in parents and not named[name]:
                continue  # Go repeats a failure for each enclosing benchmark
            scope = tuple((key, failure.context[key]) for key in keys if key in failure.context)
            if not failure.name:
                if scope in crashes:
                    continue
                crashes.add(scope)
            hit = _within(named[name], scope)
            if not hit or not failure.name:
                hit += _within(absent[failure.name], scope)
            if not hit:
                # The other sides did finish their run, but they never had this benchmark.
                others = Outcome("absent") if failure.name else Outcome()
                hit = [Case(name=name, outcomes=[others] * len(sides), context=failure.context)]
                cases += hit
                named[name] += hit
            for case in hit:
                if case.outcomes[index].state in ("ok", "absent"):
                    case.outcomes[index] = Outcome(failure.state, failure.log)


def hidden_crashes(base: Results, side: Results) -> list[Failure]:
    """A crash that shows only beside base: the log has a sign of one, and lacks results that base has."""
    doubts = side.doubts + [Failure("", _NO_CLOSING_LINE)] * (base.finished and not side.finished)
    if not doubts or side is base:
        return []
    wanted, found = base.sizes(), side.sizes()
    if wanted.keys().isdisjoint(found):
        return []  # the names do not match, which has a note of its own
    # A log that has its closing line may well have been recorded with fewer samples.
    lost = [b for b in base.benchmarks if found[b.name] < (1 if side.finished else wanted[b.name])]
    facts = {fact for benchmark in lost for fact in benchmark.context.items()}
    return [Failure("", doubt.log) for doubt in doubts if lost and doubt.context.items() <= facts][:1]


def _parents(name: str) -> list[str]:
    return [name[:position] for position, character in enumerate(name) if character == "/"]


def _by_parent(cases: list[Case]) -> dict[str, list[Case]]:
    """The cases under each enclosing benchmark, and all of them under the empty name."""
    children = defaultdict[str, list[Case]](list)
    for case in cases:
        for parent in ("", *_parents(case.name)):
            children[parent].append(case)
    return children


def _within(cases: list[Case], scope: tuple[tuple[str, str], ...]) -> list[Case]:
    return [case for case in cases if all(case.context.get(key, value) == value for key, value in scope)]
