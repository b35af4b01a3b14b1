"""Printing a comparison or a leaderboard in the format that was asked for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.errors import HarnessError

if TYPE_CHECKING:
    from harness.comparison.model import Comparison
    from harness.leaderboard.model import Leaderboard

LEADERBOARD_FORMATS = ("text", "markdown", "json", "csv")
FORMATS = (*LEADERBOARD_FORMATS, "go")


def check_page(html: Path | None) -> None:
    """Before measuring, so that minutes of work do not end in a path that cannot be written."""
    if html is not None:
        if html.is_dir():
            raise HarnessError(f"{html} is a folder. Give --html a file, such as report.html.")
        html.parent.mkdir(parents=True, exist_ok=True)


def write_page(html: Path, page: str) -> None:
    """Whole or not at all, unless it is a device such as /dev/stdout."""
    from harness.runs.files import write_whole

    if html.exists() and not html.is_file():
        html.write_text(page, encoding="utf-8")
    else:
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
