"""Lays a report out in GitHub's Markdown, for a job summary or a comment."""

from bisect import bisect_right
from typing import NamedTuple

from harness.errors import HarnessError
from harness.phrases import first_of, tail
from harness.render.document import NAMES_SHOWN, Block, Fold, Grid, GridRow, Passage, Report
from harness.render.evidence import labelled
from harness.render.markdown_text import cell, code, fenced, prose
from harness.render.wording import MARKS

_SIGNS = ("✅", "❌", "⚠️")  # by exit status
_LOG_CHARACTERS = 1500


class _Section(NamedTuple):
    opening: str
    pieces: list[str]  # each is either shown whole or left out
    closing: str = ""


def render_markdown(report: Report, limit: int | None = None) -> str:
    """`limit` is in UTF-8 bytes, so it bounds characters too."""
    top = [f"### {_SIGNS[report.tone]} {prose(report.decision)}", prose(" ".join(report.summary))]
    top.append(" · ".join(map(prose, report.context)))
    sections = list(map(_section, report.blocks()))
    total = sum(len(section.pieces) for section in sections)

    def document(kept: int) -> str:
        parts, room = list(top), kept
        for opening, pieces, closing in sections:
            if shown := pieces[:room]:
                parts.append(opening + "\n".join(shown) + closing)
                room -= len(shown)
        if kept < total:
            parts.append(f"Cut to fit: the HTML report has {total - kept:,} more rows and findings.")
        return "\n\n".join(filter(None, parts)) + "\n"

    whole = document(total)
    if limit is None or len(whole.encode()) <= limit:
        return whole
    fitting = bisect_right(range(total), limit, key=lambda kept: len(document(kept).encode()))
    if not fitting:
        raise HarnessError(f"The headline alone is longer than {limit} bytes. Allow a longer report.")
    return document(fitting - 1)


def _section(block: Block, titled: bool = True) -> _Section:
    if isinstance(block, Fold):
        opening, pieces, _ = _section(block.content, titled=False)
        return _Section(f"<details><summary>{block.title}</summary>\n\n{opening}", pieces, "\n\n</details>")
    if isinstance(block, Passage):
        return _Section("", [_passage(block)])
    titles = _columns(block, list(block.heading.cells), list(block.heading.asides))
    figures = titles[
        block.name_column + 1 + bool(block.heading.asides) : -1 if block.heading.verdict else None
    ]
    rules = ["--:" if title in figures else "---" for title in titles]
    opening = f"#### {prose(block.title)}\n\n" * titled + f"{_line(titles)}\n{_line(rules)}\n"
    return _Section(opening, [_row(block, row) for row in block.rows])


def _passage(passage: Passage) -> str:
    title = f"**{prose(passage.title)}**" if passage.verdict else prose(passage.title)
    verbatim = [
        "\n".join(labelled(passage.facts)),
        tail(passage.log, _LOG_CHARACTERS),
        "\n".join(passage.commands),
    ]
    parts = [f"{title} {first_of(list(map(code, passage.names)), NAMES_SHOWN)}".strip(), prose(passage.lead)]
    return "\n\n".join(filter(None, [*parts, *map(fenced, filter(None, verbatim))]))


def _row(grid: Grid, row: GridRow) -> str:
    cells, asides = list(row.cells), list(row.asides)
    cells[grid.name_column] = code(cells[grid.name_column])
    if asides:
        asides[grid.name_column] = prose(asides[grid.name_column])
    if row.verdict:
        emphasis = "**" * row.blocks
        cells[-1] = f"{emphasis}{MARKS[row.verdict]} {row.verdict}{emphasis}" + (
            row.remark and f" ({row.remark})"
        )
    return _line(_columns(grid, cells, asides))


def _columns(grid: Grid, cells: list[str], asides: list[str]) -> list[str]:
    """An aside that has a heading gets a column."""
    for at in reversed(range(len(asides))):
        if grid.heading.asides[at]:
            cells.insert(at + 1, asides[at])
    return cells


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(map(cell, cells))} |"
