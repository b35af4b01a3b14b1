"""What a comparison's report says: the decision, the worst finding, what to do next, and the rest."""

from collections.abc import Iterator

from harness.comparison.headline import deciding_rows
from harness.comparison.model import Comparison, Row
from harness.phrases import counted
from harness.render import numbers, wording
from harness.render.advice import ACCEPT_OPTION, next_steps
from harness.render.document import OUTCOMES, Block, Fold, Grid, GridRow, Report
from harness.render.passages import absences, cause_passage, causes, worst_finding
from harness.runs.model import GROWTH, LONG_INPUT, MEMORY_UNITS, OUTPUT, TIME

_HEADING = GridRow(
    ("case", "base", "head", "change", "verdict"), ("metric", "", "", "95% interval", ""), verdict="verdict"
)
_LISTED = 50  # of a kind, beside another tool's tables
# Where nothing moved, these would bury the timings.
_MINOR = dict.fromkeys(MEMORY_UNITS, "memory") | {GROWTH: "growth", LONG_INPUT: "growth", OUTPUT: "output"}


def comparison_report(comparison: Comparison, accept: str = ACCEPT_OPTION) -> Report:
    """`accept` says how the reader marks a change as intended."""
    deciding = deciding_rows(comparison.rows, comparison.exit_status)
    steps = next_steps(comparison, deciding, accept)
    base, head = (wording.side_name(comparison.run.sides[side]) for side in (0, -1))
    context = [f"base {base}", f"head {head}"]
    if TIME in comparison.geomeans:
        context.append(f"geometric mean of time {numbers.change(comparison.geomeans[TIME])}")
    if comparison.noise is not None:
        context.append(f"noise {comparison.noise:.1%} a round")
    worst = deciding[0] if deciding else None
    return Report(
        tone=comparison.exit_status,
        outcome=OUTCOMES[comparison.exit_status],
        headline=comparison.headline,
        summary=comparison.summary,
        context=context,
        worst=worst_finding(worst, comparison, steps) if worst else None,
        steps=steps,
        notes=[note for note in comparison.notes if note != comparison.headline],
        rest=_rest(comparison, worst),
    )


def _rest(comparison: Comparison, worst: Row | None) -> Iterator[Block]:
    paired = comparison.run.paired
    worse, better, undecided, level, minor = list[Row](), list[Row](), list[Row](), list[Row](), list[Row]()
    for row in comparison.rows:
        if row.verdict == "unchanged":
            (minor if row.metric in _MINOR else level).append(row)
        elif row.base is not None or row.head is not None:
            alarming = wording.is_flagged(row) or row.wide
            (worse if alarming else better if row.verdict == "improved" else undecided).append(row)
    worse.sort(key=lambda row: (not wording.blocks(row), row.accepted))
    yield from _listed("Worse, or not cleared", worse, paired)
    found = causes(comparison.rows)
    told = next((cause for cause in found if any(row is worst for row in cause.rows)), None)
    yield from (cause_passage(cause, comparison) for cause in found if cause is not told)
    yield from _listed("Improved", better, paired)
    yield from absences(comparison.rows, but=worst)
    if paired:
        kinds = " or ".join(dict.fromkeys(_MINOR[row.metric] for row in minor))
        left_out = f"Unchanged in {kinds}: {counted(len(minor), 'row')}, which --html shows."
        yield _folded("Inconclusive", undecided)
        yield _folded("Unchanged", level)
        yield _folded(f"Unchanged in {kinds}", minor, left_out if minor else "")
    else:
        from harness.render.benchstat import render_tables

        yield _folded("The other rows", undecided + level + minor, render_tables(comparison.tables))


def _listed(title: str, rows: list[Row], whole: bool) -> Iterator[Block]:
    yield Grid(title, _HEADING, map(_grid_row, rows if whole else rows[:_LISTED]))
    if not whole and (more := rows[_LISTED:]):
        yield _folded("More", more, f"{len(more):,} more of these; --format csv lists them all.")


def _folded(title: str, rows: list[Row], stand_in: str | None = None) -> Fold:
    return Fold(f"{title} ({len(rows):,})", Grid(title, _HEADING, map(_grid_row, rows)), stand_in)


def _grid_row(row: Row) -> GridRow:
    pairs = zip((row.base, row.head), row.spread, strict=True)
    figures = [
        f"{numbers.quantity(value, row.unit)} {numbers.spread(spread)}".strip() for value, spread in pairs
    ]
    rates = [numbers.rate(rate, row.throughput_unit) for rate in row.throughput or ()] or ["", ""]
    samples = "+".join(map(str, dict.fromkeys(row.samples)))
    return GridRow(
        cells=(row.name, *figures, wording.row_change(row), row.verdict),
        asides=(row.metric, *rates, numbers.interval(row.interval, row.ratio), f"n={samples}"),
        verdict=row.verdict,
        remark=wording.caveat(row),
        blocks=wording.blocks(row),
    )
