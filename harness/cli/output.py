"""Printing a comparison or a leaderboard in the format that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.errors import HarnessError

if TYPE_CHECKING:
    from harness.comparison.model import Comparison
    from harness.flows.request import Request
    from harness.leaderboard.model import Leaderboard

LEADERBOARD_FORMATS = ("text", "markdown", "json", "csv")
FORMATS = (*LEADERBOARD_FORMATS, "go")


def prepare(html: Path | None, out: Path | None, words: Iterable[str], request: Request) -> None:
    """`words` name the sides."""
    from harness.runs import destinations

    given = (*words, *request.suites, request.model, request.corpus, request.project.file)
    destinations.prepare(html, out, given)


def write_page(html: Path, page: str) -> None:
    """Whole or not at all, unless it is standard output or a device."""
    from harness.runs.destinations import check_page, is_standard_output
    from harness.runs.files import write_whole

    if is_standard_output(html):
        emit(page)
    elif html.exists() and not html.is_file():
        html.write_text(page, encoding="utf-8")
    else:
        check_page(html)  # again: measuring took a while
        write_whole({html.resolve(): page.encode()})


def emit(text: str) -> None:
    # A reader that stops early, such as `head`, must not change the exit status.
    with suppress(BrokenPipeError):
        click.echo(text, nl=False)


def show(comparison: Comparison, format_: str, html: Path | None) -> None:
    from harness.render import csv, gobench, json, markdown, text

    renderers: dict[str, Callable[[Comparison], str]] = {
        "text": text.render_text,
        "markdown": markdown.render_markdown,
        "json": json.render_json,
        "csv": csv.render_csv,
        "go": gobench.render_gobench,
    }
    emit(renderers[format_](comparison))
    if html is not None:
        from harness.render.html import render_html

        write_page(html, render_html(comparison))


def show_leaderboard(board: Leaderboard, format_: str, html: Path | None) -> None:
    from harness.render.leaderboard import csv, json, markdown, text

    if format_ not in LEADERBOARD_FORMATS:
        raise HarnessError(f"A leaderboard has no format '{format_}'. Use {', '.join(LEADERBOARD_FORMATS)}.")
    renderers = {"text": text.render, "markdown": markdown.render, "json": json.render, "csv": csv.render}
    emit(renderers[format_](board))
    if html is not None:
        from harness.render.leaderboard.html import render

        write_page(html, render(board))
