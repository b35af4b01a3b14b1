"""The leaderboard for a terminal: a table a case, best first."""

import textwrap

import click

from harness.leaderboard.model import Leaderboard, Table
from harness.render.leaderboard import layout
from harness.render.text import WIDTH
from harness.render.wording import printable, tail

_LOG_CHARACTERS = 2000


def render(board: Leaderboard) -> str:
    blocks = [[click.style(board.headline, bold=True), printable(layout.machine(board))]]
    blocks += map(_table, board.tables)
    blocks += map(_trouble, layout.troubles(board))
    blocks.append([line for note in board.run.notes for line in _wrapped(f"Note: {note}")])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(printable(text), WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _table(table: Table) -> list[str]:
    lines = [f"{click.style(printable(table.name), bold=True)} ({layout.conditions(table)})"]
    grid = layout.grid(table)
    if grid.rows:
        rows = [["rank", "engine", *grid.titles]]
        rows += [[layout.place(e), printable(e.engine), *(c.text for c in cells)] for e, cells in grid.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            lines.append("  ".join([*map(str.ljust, row[:2], widths), *map(str.rjust, row[2:], widths[2:])]))
    for status, entries in layout.untimed(table).items():
        lines += _wrapped(f"{status}: {', '.join(entry.engine for entry in entries)}")
    return lines


def _trouble(trouble: layout.Trouble) -> list[str]:
    entry = trouble.entry
    lines = _wrapped(f"{entry.status}: {entry.engine} on {', '.join(trouble.cases)}")
    lines += [f"  {label:11}{printable(text)}" for label, text in layout.evidence(entry).items()]
    log = printable(click.unstyle(tail(entry.detail, _LOG_CHARACTERS)))
    return lines + [f"  {line}".rstrip() for line in log.splitlines()]
