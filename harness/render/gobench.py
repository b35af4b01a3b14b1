"""A run's samples in Go's benchmark format. `benchstat -col side FILE` gives each side a column."""

from itertools import zip_longest

from harness.comparison.model import Comparison
from harness.runs.directions import direction
from harness.runs.model import Case, Series
from harness.runs.units import GO_UNITS


def render_gobench(comparison: Comparison) -> str:
    run = comparison.run
    unusual = (s for case in run.cases for s in case.series if s.exact or _needs_direction(s))
    lines = list(dict.fromkeys(map(_unit_line, unusual)))
    labels = [" ".join(side.label.split()) for side in run.sides]
    context: dict[str, str] = {}
    for index, label in enumerate(labels):
        lines += ["", f"side: {label}#{index}" if labels.count(label) > 1 else f"side: {label}"]
        for case in run.cases:
            if results := _result_lines(case, index):
                if case.context != context:
                    lines += [
                        line for line in context_lines(context, case.context) if not line.startswith("side:")
                    ]
                lines += results
                context = case.context
    return "\n".join(lines).lstrip("\n") + "\n"


def context_lines(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """A key holds until it is set again, and an empty value clears it."""
    return [f"{key}: {new.get(key, '')}".rstrip() for key in old | new if old.get(key) != new.get(key)]


def _needs_direction(series: Series) -> bool:
    return series.better == "higher" or (not series.assumed and direction(series.metric) != "lower")


def _unit_line(series: Series) -> str:
    facts = [f"better={series.better}"] * _needs_direction(series) + ["assume=exact"] * series.exact
    return " ".join(["Unit", _go_unit(series)[0], *facts])


def _result_lines(case: Case, side: int) -> list[str]:
    name = "Benchmark" + _word(case.tools_name)
    if case.outcomes[side].state == "failed":
        return [f"--- FAIL: {name}"]
    columns = []
    for series in case.series:
        unit, factor = _go_unit(series)
        summary = series.summaries[side] if series.summaries else None
        values = [summary.center] if summary else series.values[side]
        columns.append([f"\t{value / factor:.15g} {unit}" for value in values])
    return [f"{name}\t1{''.join(row)}" for row in zip_longest(*columns, fillvalue="")]


def _go_unit(series: Series) -> tuple[str, float]:
    unit, _, factor = GO_UNITS.get(series.metric) or (_word(series.metric), "", 1.0)
    return unit, factor


def _word(text: str) -> str:
    return "_".join(text.split())
