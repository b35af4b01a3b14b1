"""A leaderboard in the format that was asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from harness.errors import HarnessError
from harness.interface import output

if TYPE_CHECKING:
    from harness.leaderboard.model import Leaderboard

FORMATS = (*output.LAYOUTS, "json", "csv")


def render(board: Leaderboard, format_: str) -> str:
    """In one of the formats, or as "html"."""
    if format_ not in (*FORMATS, "html"):
        raise HarnessError(f"A leaderboard has no format '{format_}'. Use {', '.join(FORMATS)}.")
    if format_ in output.LAYOUTS:
        from harness.leaderboard.report.content import leaderboard_report

        return output.call_renderer(format_, leaderboard_report(board))
    return str(import_module(f"harness.leaderboard.report.{format_}").render(board))
