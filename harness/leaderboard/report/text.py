"""The leaderboard for a terminal: a table a case, best first."""

import click

from harness.leaderboard.model import Leaderboard, Table
from harness.leaderboard.report import layout
from harness.render.terminal import aligned, log_lines, note_lines, paragraphs, wrapped
from harness.render.wording import printable

_LOG_CHARACTERS = 2000


def render(board: Leaderboard) -> str:
    blocks = [[click.style(board.headline, bold=True), printable(layout.machine(board))]]
    blocks += map(_table, board.tables)
    blocks += map(_trouble, layout.troubles(board))
    return paragraphs([*blocks, note_lines(board.run.notes)])


def _table(table: Table) -> list[str]:
    lines = [f"{click.style(printable(table.name), bold=True)} ({layout.conditions(table)})"]
    grid = layout.grid(table)
    if grid.rows:
        rows = [["rank", "engine", *grid.titles]]
        rows += [[layout.place(e), printable(e.engine), *(c.text for c in cells)] for e, cells in grid.rows]
        lines += aligned(rows, left=2)
    for status, entries in layout.untimed(table).items():
        lines += wrapped(f"{status}: {', '.join(entry.engine for entry in entries)}")
    return lines


def _trouble(trouble: layout.Trouble) -> list[str]:
    entry = trouble.entry
    lines = wrapped(f"{entry.status}: {entry.engine} on {', '.join(trouble.cases)}")
    lines += [f"  {label:18}{printable(text)}" for label, text in layout.evidence(entry).items()]
    return lines + log_lines(entry.detail, _LOG_CHARACTERS)
