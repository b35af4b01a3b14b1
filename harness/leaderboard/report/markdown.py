"""The leaderboard as GitHub's Markdown."""

from harness.leaderboard.model import Leaderboard, Table
from harness.leaderboard.report import layout
from harness.phrases import tail
from harness.render.markdown_text import cell, code, fenced, prose

_LOG_CHARACTERS = 2000


def render(board: Leaderboard) -> str:
    blocks = ["## Leaderboard", f"{board.headline} {prose(layout.machine(board))}."]
    blocks += [block for table in board.tables for block in _table(table)]
    if troubles := layout.troubles(board):
        blocks += ["### Not ranked", *(block for trouble in troubles for block in _trouble(trouble))]
    blocks += [f"Note: {prose(note)}" for note in board.run.notes]
    return "\n\n".join(blocks) + "\n"


def _table(table: Table) -> list[str]:
    blocks = [f"### {code(table.name)} ({layout.conditions(table)})"]
    grid = layout.grid(table)
    if grid.rows:
        rows = [["rank", "engine", *grid.titles], ["---", "---", *["--:"] * len(grid.titles)]]
        rows += [[layout.place(e), cell(code(e.engine)), *(c.text for c in cells)] for e, cells in grid.rows]
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    for status, entries in layout.untimed(table).items():
        blocks.append(f"{status}: {', '.join(code(entry.engine) for entry in entries)}")
    return blocks


def _trouble(trouble: layout.Trouble) -> list[str]:
    entry = trouble.entry
    lines = [f"{label}: {text}" for label, text in layout.evidence(entry).items()]
    lines += tail(entry.detail, _LOG_CHARACTERS).splitlines()
    title = f"**{entry.status}**: {code(entry.engine)} on {', '.join(map(code, trouble.cases))}"
    return [title, fenced("\n".join(lines))]
