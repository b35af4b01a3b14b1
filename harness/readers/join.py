"""Joins separately recorded results into one unpaired run."""

from collections import Counter

from harness.readers.failures import mark_failures
from harness.readers.matching import identifying_keys, match, shared_context
from harness.readers.model import Benchmark, Results, comparable
from harness.runs.machine import now
from harness.runs.model import MEMORY_UNITS, THRESHOLD, WIDE_THRESHOLD, Case, Outcome, Run, Series, Side

DRIFT_NOTE = "The sides were recorded separately, so a change cannot be told from drift of the machine."

_OK, _ABSENT = Outcome(), Outcome("absent")


def run_from_results(labels: list[str], results: list[Results]) -> Run:
    """The first side is the base."""
    keys = identifying_keys(results)
    pooled: set[str] = set()
    differing: dict[str, tuple[str, str]] = {}
    cases = [_case(found, differing) for found in match(results, keys, pooled).values()]
    mark_failures(cases, results, keys)
    notes = [DRIFT_NOTE, *_context_notes(pooled, differing), *_mismatch_notes(cases, results)]
    notes += [f"{label}: {note}" for label, side in zip(labels, results, strict=True) for note in side.notes]
    _make_names_unique(cases, keys)
    return Run(
        paired=False,
        sides=[
            Side(label=label, kind="file", engine=side.engine)
            for label, side in zip(labels, results, strict=True)
        ],
        cases=cases,
        created=now(),
        notes=notes,
    )


def _case(found: list[Benchmark | None], differing: dict[str, tuple[str, str]]) -> Case:
    first = next(filter(None, found))
    context = first.context
    series: dict[str, Series] = {}
    bounded: list[str] = []
    for index, benchmark in enumerate(found):
        if benchmark is None:
            continue
        if benchmark.context != context:
            for key in context.keys() & benchmark.context.keys():
                if context[key] != benchmark.context[key]:
                    differing.setdefault(key, (context[key], benchmark.context[key]))
            context = shared_context(context, benchmark.context)
        for name, metric in benchmark.metrics.items():
            joined = series.get(name)
            if joined is None:
                joined = series[name] = Series(
                    metric=name,
                    unit=metric.unit,
                    values=[[] for _ in found],
                    threshold=WIDE_THRESHOLD if name in MEMORY_UNITS else THRESHOLD,
                    assumed=True,
                )
            if joined.assumed:
                joined.better, joined.assumed = metric.better, metric.assumed
            joined.values[index] = metric.samples
            if metric.exact:
                joined.exact = True
            if metric.ceiling:
                bounded.append(name)
            if metric.summary:
                joined.summaries = joined.summaries or [None] * len(found)
                joined.summaries[index] = metric.summary
    for name in bounded:
        if not comparable([side.metrics[name] for side in found if side and name in side.metrics]):
            series.pop(name, None)
    outcomes = [_ABSENT if benchmark is None else _OK for benchmark in found]
    return Case(
        name=first.name, outcomes=outcomes, series=list(series.values()), hash=first.hash, context=context
    )


def _context_notes(pooled: set[str], differing: dict[str, tuple[str, str]]) -> list[str]:
    notes = [
        f"The sides differ in {key}: '{old}' and '{new}'." for key, (old, new) in sorted(differing.items())
    ]
    if pooled:
        notes.append(f"Samples that differ in {', '.join(sorted(pooled))} were pooled.")
    return notes


def _mismatch_notes(cases: list[Case], sides: list[Results]) -> list[str]:
    base, head = sides[0], sides[-1]
    hashes = {benchmark.name: benchmark.hash for benchmark in base.benchmarks if benchmark.hash}
    if changed := [
        found.name for found in head.benchmarks if hashes.get(found.name, found.hash) != found.hash
    ]:
        return [f"Not compared, because the definition or data changed: {', '.join(changed)}."]
    if (
        not base.benchmarks
        or not head.benchmarks
        or any(case.outcomes[-1].state == "failed" for case in cases)
    ):
        return []
    if not any(case.outcomes[0] is _OK and case.outcomes[-1] is _OK for case in cases):
        return [
            f"No benchmark is on both sides: base has '{base.benchmarks[0].name}', "
            f"head '{head.benchmarks[0].name}'. "
            "Names must match, with Go's -N suffix (set -cpu) and hyperfine's command (set --command-name)."
        ]
    last = base.benchmarks[-1]
    # Go closes each package, so its closing line says nothing of the packages after it.
    closed = head.finished and head.benchmarks[-1].context.get("pkg") == last.context.get("pkg")
    if not closed and all(found.name != last.name for found in head.benchmarks):
        return [
            f"Head lacks base's last benchmark, '{last.name}'. "
            "If it was not removed, head's log is cut short."
        ]
    return []


def _make_names_unique(cases: list[Case], keys: list[str]) -> None:
    counts = Counter([case.name for case in cases])
    if len(counts) == len(cases):
        return
    taken = set(counts)
    for case in cases:
        if counts[case.name] > 1:
            qualifier = " ".join(filter(None, [*map(case.context.get, keys), case.hash[:8]]))
            name = f"{case.name} [{qualifier}]"
            while name in taken:
                name += "'"
            taken.add(name)
            case.title, case.name = case.name, name
