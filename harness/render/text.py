"""Lays a report out for a terminal."""

import click

from harness.phrases import first_of
from harness.render.document import NAMES_SHOWN, Block, Fold, Grid, Passage, Report
from harness.render.evidence import labelled
from harness.render.terminal import WIDTH, log_lines, paragraphs, wrapped
from harness.render.wording import printable

_LOG_CHARACTERS = 4000
_NARROWEST_NAMES = 18
_SCREEN_LINES = 40
_COLOURS = dict.fromkeys(("failed", "output-changed", "regressed", "differs"), "red") | {"improved": "green"}


def render_text(report: Report) -> str:
    """With colour codes, which `click.echo` drops unless it writes to a terminal."""
    decision = [click.style(line, bold=True) for line in wrapped(report.decision)]
    about = [line for text in (*report.summary, ", ".join(report.context)) for line in wrapped(text)]
    text = paragraphs([decision + about, *map(_block, report.blocks())])
    # A terminal shows the end of a long report.
    return f"{text}\n{paragraphs([decision])}" if text.count("\n") > _SCREEN_LINES else text


def _block(block: Block) -> list[str]:
    if isinstance(block, Fold):
        return _block(block.content) if block.stand_in is None else printable(block.stand_in).splitlines()
    return _grid(block) if isinstance(block, Grid) else _passage(block)


def _painted(text: str, verdict: str) -> str:
    return click.style(text, fg=_COLOURS[verdict]) if verdict in _COLOURS else text


def _passage(passage: Passage) -> list[str]:
    title = wrapped(f"{passage.title} {first_of(passage.names, NAMES_SHOWN)}")
    return [
        *(_painted(line, passage.verdict) for line in title),
        *wrapped(passage.lead and f"  {passage.lead}"),
        *(f"  {line}" for line in labelled(passage.facts)),
        *log_lines(passage.log, _LOG_CHARACTERS),
        *(f"  {printable(command)}" for command in passage.commands),
    ]


def _grid(grid: Grid) -> list[str]:
    """Asides go below their cells, and a name that does not fit gets a line of its own."""
    rows = [grid.heading, *grid.rows]
    if not rows[1:]:
        return []
    tiers = [(row, tier) for row in rows for tier in (row.cells, row.asides) if tier]
    table = [
        [f"{'  ' * (tier is row.asides)}{printable(tier[0])}", *map(printable, tier[1:])]
        for row, tier in tiers
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    widths[0] = min(widths[0], max(WIDTH - sum(width + 2 for width in widths[1:]), _NARROWEST_NAMES))
    words = {*range(grid.name_column + 1), len(widths) - 1 if grid.heading.verdict else 0}
    lines = [click.style(line, bold=True) for line in wrapped(grid.title)]
    for (row, tier), cells in zip(tiers, table, strict=True):
        if len(cells[0]) > widths[0]:
            lines.append(cells[0])
            cells[0] = ""
        *start, last = (f"{cell:{'<' if at in words else '>'}{widths[at]}}" for at, cell in enumerate(cells))
        lines.append("  ".join([*start, _painted(last.rstrip(), row.verdict * (tier is row.cells))]).rstrip())
        if row.remark and tier is (row.asides or row.cells):
            lines.append(f"  ({row.remark})")
    return lines
