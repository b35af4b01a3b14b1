"""Arranges a comparison for `reports/comparison.html`."""

from dataclasses import dataclass

from harness.comparison.headline import deciding_rows
from harness.comparison.model import CaseDetail, Comparison, Row, StretchChange
from harness.render import wording
from harness.render.html.case_plots import Plot, rounds_plot, stretches_plot
from harness.render.html.forest import forest
from harness.render.html.page import render_page
from harness.render.passages import cause_passage, causes
from harness.render.report import comparison_report
from harness.runs.model import MEMORY_UNITS, OUTPUT, P99, TIME, TIMING_METRICS, Case

# Cases come worst first. Past this many, plots would cost more time and bytes than they are worth.
_PLOTTED_CASES = 120
_MOST_ROWS = 5000  # in one table: a browser is slow to sort more
_QUOTED_STRETCHES = 3


@dataclass(frozen=True)
class CaseView:
    anchor: str
    rows: list[Row]  # worst first
    definition: Case | None
    commands: dict[str, str]
    rounds: list[tuple[Row, Plot]]
    stretches: Plot | None
    quoted: list[StretchChange]


def render_html(comparison: Comparison, **more: object) -> str:
    """`more` is for the template's optional sections."""
    rows = comparison.rows
    cases = _cases(comparison)
    found = causes(rows)
    # A row with several causes leads to its first.
    numbered = reversed(list(enumerate(found, 1)))
    fault_anchors = {(row.name, row.metric): f"fault-{n}" for n, cause in numbered for row in cause.rows}
    addresses = (
        fault_anchors.get((row.name, row.metric)) or cases[row.name].anchor
        for row in deciding_rows(rows, comparison.exit_status)
        if row.name in cases
    )
    return render_page(
        "comparison.html",
        **more,
        comparison=comparison,
        run=comparison.run,
        report=comparison_report(comparison),
        worst_address=next(addresses, ""),
        faults=[(cause.rows[0], cause_passage(cause, comparison)) for cause in found],
        fault_anchors=fault_anchors,
        forest=forest(rows),
        tables=_tables(rows),
        most_rows=_MOST_ROWS,
        cases=cases,
    )


def _tables(rows: list[Row]) -> dict[str, list[Row]]:
    timing = (*TIMING_METRICS, P99)
    tables = {
        "Time": [row for row in rows if row.metric in timing],
        "Throughput": [row for row in rows if row.throughput and row.metric == TIME],
        "Memory": [row for row in rows if row.metric in MEMORY_UNITS],
        "Output": [row for row in rows if row.metric == OUTPUT],
        "Other": [row for row in rows if row.metric not in (*timing, *MEMORY_UNITS, OUTPUT)],
    }
    return {title: chosen for title, chosen in tables.items() if chosen}


def _cases(comparison: Comparison) -> dict[str, CaseView]:
    rows_by_case: dict[str, list[Row]] = {}
    for row in comparison.rows:
        rows_by_case.setdefault(row.name, []).append(row)
    definitions = {case.name: case for case in comparison.run.cases}
    return {
        name: _case(number, rows, definitions.get(name), comparison.details.get(name, CaseDetail()))
        for number, (name, rows) in enumerate(list(rows_by_case.items())[:_MOST_ROWS], 1)
    }


def _case(number: int, rows: list[Row], definition: Case | None, detail: CaseDetail) -> CaseView:
    plotted = rows if number <= _PLOTTED_CASES else []
    with_rounds = [row for row in plotted if row.metric == TIME or wording.is_flagged(row)]
    timings = [row for row in plotted if row.metric in TIMING_METRICS]
    has_stretches = bool(timings) and len(detail.stretches) > 1
    # Where nothing slowed down, the worst stretch is only noise.
    slowed = has_stretches and any(wording.is_flagged(row) for row in timings)
    quoted = detail.worst_stretches[:_QUOTED_STRETCHES] if slowed else []
    return CaseView(
        anchor=f"case-{number}",
        rows=rows,
        definition=definition,
        commands=detail.commands,
        rounds=[(row, rounds_plot(row)) for row in with_rounds if len(row.round_ratios) > 1],
        stretches=stretches_plot(timings[0], detail, len(quoted)) if has_stretches else None,
        quoted=quoted,
    )
