"""The cases of a comparison, from what each program reported in its first run."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec import Struct, structs

from harness.own.cores import ALL_CORES, can_pin
from harness.own.survey import FirstRuns
from harness.readers.failures import filtered
from harness.readers.model import comparable
from harness.runs.model import CPU, PEAK_MEMORY, TIME, Case, Outcome, Series
from harness.settings.thresholds import Thresholds

BUILD = "(build)"


class Entry(Struct):
    case: Case  # with its outcomes, and no values yet
    survey: FirstRuns | None = None
    name: str = ""  # within its program


def unbuilt(failures: Sequence[str], filters: Sequence[str]) -> list[Entry]:
    """A filter that is a whole name keeps it, for those who follow one case through many revisions."""
    names = [glob for glob in filters if not set(glob) & set("*?[")] or [BUILD]
    return [
        Entry(Case(name=name, outcomes=[Outcome("failed", log) if log else Outcome() for log in failures]))
        for name in dict.fromkeys(names)
    ]


def entries_of(
    surveys: Sequence[FirstRuns],
    filters: Sequence[str],
    thresholds: Thresholds,
    metrics: Collection[str] | None,
) -> list[Entry]:
    """`metrics` is None for all that the tool reports."""
    counts = Counter(name for survey in surveys for name in survey.names())
    entries = []
    for survey in surveys:
        for name in survey.names():
            case = Case(name=name, outcomes=survey.outcomes(name))
            if counts[name] > 1:
                case.name, case.title = f"{name} [{survey.label}]", name
            entries.append(Entry(case, survey, name))
            if all(outcome.state == "ok" for outcome in case.outcomes):
                case.series = _series(survey, name, case.name, thresholds, metrics)
                case.lost_metrics = _lost(survey, name, metrics)
    if not filters:
        return entries
    kept = filtered([entry.case.name for entry in entries], filters)
    return [entry for entry in entries if entry.case.name in kept]


def _lost(survey: FirstRuns, name: str, metrics: Collection[str] | None) -> list[str]:
    base, head = survey.readings[0].found[name], survey.readings[-1].found[name]
    # hyperfine's peak also goes missing when it falls below an earlier command's.
    lost = base.keys() - head.keys() - {PEAK_MEMORY}
    return sorted(lost if metrics is None else lost & set(metrics))


def _series(
    survey: FirstRuns, name: str, case_name: str, thresholds: Thresholds, metrics: Collection[str] | None
) -> list[Series]:
    base, head = survey.readings[0].found[name], survey.readings[-1].found[name]
    series = {
        metric: Series(
            metric=metric,
            unit=first.unit,
            values=[[], []],
            better=first.better,
            assumed=first.assumed,
            exact=first.exact,
            threshold=thresholds.of(case_name, metric),
        )
        for metric, first in base.items()
        if metric in head and comparable([first, head[metric]])
        if (metrics is None or metric in metrics or (metric == TIME and CPU in metrics))
    }
    if TIME in series and can_pin():
        wide = thresholds.of(case_name, TIME, threaded=True)
        series[ALL_CORES] = structs.replace(series[TIME], metric=ALL_CORES, threshold=wide)
    return list(series.values())
