"""Printing a result in the format that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import click

from harness.errors import HarnessError

if TYPE_CHECKING:
    from harness.comparison.model import Comparison
    from harness.pipeline.request import Request

Format = Literal["text", "markdown", "json", "csv", "go"]
FORMATS: tuple[str, ...] = get_args(Format)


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


def show(render: Callable[[str], str], format_: str | None, html: Path | None) -> None:
    if format_ is not None:
        emit(render(format_))
    if html is not None:
        write_page(html, render("html"))


def render(comparison: Comparison, format_: str) -> str:
    """In one of the formats, or as "html"."""
    if format_ == "html":
        from harness.render.html import render_html

        return render_html(comparison)
    from harness.render import csv, gobench, json, markdown, text

    renderers = {
        "text": text.render_text,
        "markdown": markdown.render_markdown,
        "json": json.render_json,
        "csv": csv.render_csv,
        "go": gobench.render_gobench,
    }
    if format_ not in renderers:
        raise HarnessError(f"A comparison has no format '{format_}'. Use {', '.join(FORMATS)}.")
    return renderers[format_](comparison)
