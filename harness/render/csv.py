"""A comparison as CSV: one line a row, with unrounded figures in the row's own unit."""

import csv
import io
from collections.abc import Iterable, Sequence

from harness.comparison.model import Comparison, Row
from harness.render.wording import printable

COLUMNS = (
    "name",
    "metric",
    "unit",
    "base",
    "head",
    "ratio",
    "interval_low",
    "interval_high",
    "base_samples",
    "head_samples",
    "verdict",
    "threshold",
    "better",
    "accepted",
    "suspect",
    "base_throughput",
    "head_throughput",
    "throughput_unit",
)


def render_csv(comparison: Comparison) -> str:
    return as_csv(COLUMNS, map(_cells, comparison.rows))


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> str:
    """Users' text must have been through `text_cell`."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(rows)
    return output.getvalue()


def _cells(row: Row) -> list[str | float | None]:
    return [
        text_cell(row.name),
        text_cell(row.metric),
        text_cell(row.unit),
        row.base,
        row.head,
        row.ratio,
        *(row.interval or (None, None)),
        *row.samples,
        row.verdict,
        row.threshold,
        row.better,
        str(row.accepted).lower(),
        str(row.suspect).lower(),
        *(row.throughput or (None, None)),
        f"{row.throughput_unit}/second" if row.throughput else "",
    ]


def text_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
