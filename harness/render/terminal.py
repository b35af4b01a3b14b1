"""Laying text out for a terminal."""

import textwrap
from collections.abc import Sequence

import click

from harness.phrases import tail
from harness.render.wording import printable

WIDTH = 80


def wrapped(text: str) -> list[str]:
    return textwrap.wrap(printable(text), WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def aligned(rows: Sequence[Sequence[str]], left: int | None = None) -> list[str]:
    """Rows as columns. With `left`, only so many are flush left, and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    edge = len(widths) if left is None else left
    return [
        "  ".join([*map(str.ljust, row[:edge], widths), *map(str.rjust, row[edge:], widths[edge:])]).rstrip()
        for row in rows
    ]


def log_lines(log: str, length: int) -> list[str]:
    """The end of a log, indented."""
    return [f"  {line}".rstrip() for line in printable(click.unstyle(tail(log, length))).splitlines()]


def paragraphs(blocks: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
