"""Places a side's failures on the cases that they took down."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

from harness.readers.model import Context, Failure, Results
from harness.runs.model import Case, Outcome
from harness.runs.names import check_filters, matches

WHOLE_RUN = "(benchmark run)"

PROCESSOR_SUFFIX = re.compile(r"-\d+$")  # Go's

_MAX_LEVELS = 32
_NO_CLOSING_LINE = (
    "The log is cut short: it lacks some of base's results, and the closing line that base's has."
)


def filtered(names: Sequence[str], filters: Sequence[str]) -> set[str]:
    """A crash that no benchmark accounts for stays: it may have hidden one that was asked for."""
    crashes = {name for name in names if name.startswith(WHOLE_RUN)}
    if not crashes:
        check_filters(names, filters)
    return crashes | {name for name in names if matches(name, filters)}


class _Index:
    """Cases by a name and a package, so that thousands of failures do not each search all of them."""

    def __init__(self, keys: list[str]) -> None:
        self._keys = keys
        self._cases: dict[str, dict[str | None, list[Case]]] = defaultdict(lambda: defaultdict(list))

    def add(self, case: Case, names: Iterable[str]) -> None:
        for name in names:
            self._cases[name][case.context.get("pkg")].append(case)

    def find(self, name: str, context: Context) -> list[Case]:
        scope = {key: context[key] for key in self._keys if key in context}
        packages = self._cases[name]
        groups = [packages[scope["pkg"]], packages[None]] if "pkg" in scope else packages.values()
        return [
            case
            for case in chain.from_iterable(groups)
            if all(case.context.get(key, value) == value for key, value in scope.items())
        ]


def mark_failures(cases: list[Case], sides: list[Results], keys: list[str]) -> None:
    """Set the `failed` outcomes, and add a case for each failure that no case accounts for."""
    by_side = [side.failures + hidden_crashes(sides[0], side) for side in sides]
    if not any(by_side):
        return
    named = _Index(keys)
    for case in cases:
        # Go leaves the `-8` off the name of a benchmark that fails in its first iteration.
        named.add(case, {case.name, case.name if case.hash else PROCESSOR_SUFFIX.sub("", case.name)})
    for index, failures in enumerate(by_side):
        parents = {parent for failure in failures for parent in _parents(failure.name)}
        absent_under = _Index(keys)
        for case in cases:
            if case.outcomes[index].state == "absent":
                absent_under.add(case, ["", *_parents(case.name)])
        for failure in _distinct(failures):
            name = failure.name or WHOLE_RUN
            hit = named.find(name, failure.context)
            if name in parents and not hit:
                continue  # Go repeats a failure for each enclosing benchmark
            if not hit or not failure.name:
                hit += absent_under.find(failure.name, failure.context)
            if not hit:
                # The other sides did finish their run, but they never had this benchmark.
                others = Outcome("absent") if failure.name else Outcome()
                hit = [Case(name=name, outcomes=[others] * len(sides), context=failure.context)]
                cases += hit
                named.add(hit[0], [name])
            for case in hit:
                if case.outcomes[index].state in ("ok", "absent"):
                    case.outcomes[index] = Outcome(failure.state, failure.log)


def _distinct(failures: list[Failure]) -> list[Failure]:
    """The first of each that repeats. Those with a name lead, as their logs say more."""
    first: dict[object, Failure] = {}
    for failure in failures:
        first.setdefault((failure.name, *failure.context.items()), failure)
    return sorted(first.values(), key=lambda failure: not failure.name)


def hidden_crashes(base: Results, side: Results) -> list[Failure]:
    """A crash that shows only beside base: the log has a sign of one, and lacks results that base has."""
    doubts = side.doubts + [Failure("", _NO_CLOSING_LINE)] * (base.finished and not side.finished)
    if not doubts or side is base:
        return []
    wanted, found = base.sizes(), side.sizes()
    if wanted.keys().isdisjoint(found):
        return []  # the names do not match, which has a note of its own
    # A shard, or a log that has its closing line, may well have been recorded with fewer samples.
    whole = side.finished or any(doubt.state == "unreached" for doubt in doubts)
    lost = [b for b in base.benchmarks if found[b.name] < (1 if whole else wanted[b.name])]
    facts = {fact for benchmark in lost for fact in benchmark.context.items()}
    borne_out = [doubt for doubt in doubts if lost and doubt.context.items() <= facts]
    return [Failure("", doubt.log, {}, doubt.state) for doubt in borne_out[:1]]


def _parents(name: str) -> list[str]:
    return list(accumulate(name.split("/", _MAX_LEVELS)[:-1], "{}/{}".format))
