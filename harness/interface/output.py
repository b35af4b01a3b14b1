"""Printing a result in the format that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

import click

from harness.errors import HarnessError

if TYPE_CHECKING:
    from harness.comparison.model import Comparison
    from harness.pipeline.request import Request
    from harness.render.document import Report

# Each format's function in `harness.render`, and what it takes. One that lays out a report serves
# comparisons and leaderboards alike. It is imported only when it is asked for.
_RENDERERS: dict[str, tuple[str, Literal["report", "comparison"]]] = {
    "text": ("text:render_text", "report"),
    "markdown": ("markdown:render_markdown", "report"),
    "json": ("json:render_json", "comparison"),
    "csv": ("csv:render_csv", "comparison"),
    "go": ("gobench:render_gobench", "comparison"),
    "html": ("html:render_html", "comparison"),
}
Format = str
FORMATS = tuple(name for name in _RENDERERS if name != "html")  # the page has an option of its own
LAYOUTS = tuple(name for name, (_, takes) in _RENDERERS.items() if takes == "report")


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
    from harness.render.report import comparison_report

    if format_ not in _RENDERERS:
        raise HarnessError(f"A comparison has no format '{format_}'. Use {', '.join(FORMATS)}.")
    return call_renderer(format_, comparison_report(comparison) if format_ in LAYOUTS else comparison)


def call_renderer(format_: str, content: Report | Comparison) -> str:
    return str(resolve_name(f"harness.render.{_RENDERERS[format_][0]}")(content))
