"""A run's rows, in order, with the verdict on the whole."""

import math
from collections import defaultdict
from statistics import geometric_mean, median
from typing import get_args

from harness.comparison.answer import is_upgrade, on_costs, on_outputs
from harness.comparison.details import case_detail
from harness.comparison.directions import doubt_falls
from harness.comparison.headline import conclude
from harness.comparison.model import Comparison, Row, Verdict
from harness.comparison.outcomes import lost_metric_rows, outcome_row, output_row, token_rows, unseen_rows
from harness.comparison.paired import paired_rows
from harness.runs.model import TIMING_METRICS, Run
from harness.runs.names import matches
from harness.stats.paired import spread

_SEVERITY = {verdict: rank for rank, verdict in enumerate(get_args(Verdict))}


def judge(run: Run) -> Comparison:
    rows: list[Row] = []
    measured = []
    for case in run.cases:
        if row := outcome_row(case, run):
            rows.append(row)
        else:
            measured.append(case)
            rows += lost_metric_rows(case) + unseen_rows(case) + token_rows(case)
        if row := output_row(case):
            rows.append(row)
    tables = []
    if run.paired:
        rows += paired_rows(measured, run.planned_rows)
    else:
        # These need numpy, which a paired run can do without.
        from harness.comparison.tables import benchstat_tables
        from harness.comparison.unpaired import unpaired_rows

        rows += unpaired_rows(run)
        tables = benchstat_tables(run)

    doubt_falls(rows, run)
    if run.accepted:
        for row in rows:
            row.accepted = row.acceptable and matches(row.name, run.accepted)
    rows.sort(key=_worst_first)
    verdict, exit_status, headline = conclude(rows, run)
    geomeans = _geomeans(rows)
    summary = [same] if (same := on_outputs(run)) else []
    if summary and is_upgrade(run):
        headline, summary = f"{same} {headline}", on_costs(rows, geomeans)
    comparison = Comparison(
        run=run,
        verdict=verdict,
        exit_status=exit_status,
        headline=headline,
        summary=summary,
        rows=rows,
        tables=tables,
        geomeans=geomeans,
        notes=list(run.notes),
    )
    if run.paired:
        by_case = defaultdict[str, list[Row]](list)
        for row in rows:
            by_case[row.name].append(row)
        for case in run.cases:
            comparison.details[case.name] = case_detail(case, run, by_case[case.name])
        timed = [
            row.round_ratios for row in rows if row.metric in TIMING_METRICS and len(row.round_ratios) > 1
        ]
        comparison.noise = median(spread(ratios) or 0.0 for ratios in timed) if timed else None
    return comparison


def _worst_first(row: Row) -> tuple[bool, bool, int, bool, float, str]:
    worsening = math.inf if row.ratio is None else row.ratio - 1
    if row.better == "higher":
        worsening = -worsening
    if row.verdict == "improved":
        worsening = -worsening
    return (
        not row.flagged,
        row.flagged and row.accepted,
        _SEVERITY[row.verdict],
        not row.suspect,
        -worsening,
        row.name,
    )


def _geomeans(rows: list[Row]) -> dict[str, float]:
    ratios = defaultdict[str, list[float]](list)
    for row in rows:
        if row.ratio is not None and row.ratio > 0:
            ratios[row.metric].append(row.ratio)
    return {metric: geometric_mean(values) for metric, values in ratios.items()}
