"""What `harness.compare` and `harness.load` return."""

from __future__ import annotations

import html
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from harness.comparison.model import Comparison, Row, Verdict
from harness.interface import output
from harness.interface.arguments import Word
from harness.interface.process import public_errors
from harness.leaderboard import formats

if TYPE_CHECKING:
    import pandas

    from harness.leaderboard.model import Leaderboard

_FIGURES = ("base", "head", "ratio", "threshold", "could_hide", "p_value")
_SHOWN_COLUMNS = ["name", "metric", "unit", "base", "head", "ratio", "verdict"]
_SHOWN_ROWS = 20


class Result:
    """A judged run. `print` shows the command's report, and a notebook shows the worst rows."""

    def __init__(self, judged: Comparison | Leaderboard, folder: Path | None) -> None:
        self._judged = judged
        self.folder = folder
        """Where the run is stored. None for merged shards, and for result files without `out`."""

    @property
    def exit_status(self) -> int:
        """0 if nothing regressed, 1 if something did, and 2 if there is no verdict."""
        return self._judged.exit_status

    @property
    def verdict(self) -> Verdict | Literal["ranked"]:
        """The verdict on the whole. A leaderboard is `ranked`, `failed` or `inconclusive`."""
        if isinstance(self._judged, Comparison):
            return self._judged.verdict
        return "ranked" if not self.exit_status else "failed" if self.exit_status == 1 else "inconclusive"

    @property
    def headline(self) -> str:
        """The verdict as a sentence."""
        return self._judged.headline

    def render(self, format: output.Format = "text") -> str:
        """The report in one of the command's formats, or as the page that --html writes."""
        with public_errors():
            text = self._render(format)
        return click.unstyle(text) if format == "text" else text

    def show(self, format: output.Format | None = "text", html: Word | None = None) -> None:
        """Print the report, and write the page to `html`, as the command does."""
        with public_errors():
            output.show(self._render, format, None if html is None else Path(html))

    def _render(self, format: str) -> str:
        if isinstance(self._judged, Comparison):
            return output.render(self._judged, format)
        return formats.render(self._judged, format)

    def frame(self) -> pandas.DataFrame:
        """The JSON's `cases`: one row for each case and metric, worst first. A missing figure is NaN."""
        import pandas

        rows: list[dict[str, Any]] = json.loads(self.render("json"))["cases"]
        if not isinstance(self._judged, Comparison):
            return pandas.json_normalize(rows, "entries", ["name", "cache", "threads"])
        # The columns and their types do not depend on what was measured.
        frame = pandas.DataFrame(rows, columns=list(Row.__struct_fields__))
        return frame.astype(dict.fromkeys(_FIGURES, float))

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert result` is never a pass by mistake."""
        return self.exit_status == 0

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<harness.Result {self.verdict}, exit status {self.exit_status}: {self.headline}>"

    def _repr_html_(self) -> str:
        frame = self.frame()
        shown = frame[_SHOWN_COLUMNS] if isinstance(self._judged, Comparison) else frame
        table = shown.head(_SHOWN_ROWS).to_html(index=False, na_rep="", float_format="{:.4g}".format)
        more = f"<p>{_SHOWN_ROWS} of {len(frame):,} rows; frame() has all.</p>" * (len(frame) > _SHOWN_ROWS)
        return f"<pre>{html.escape(self._top())}</pre>{table * bool(len(frame))}{more}"

    def _top(self) -> str:
        from harness.leaderboard.report.content import leaderboard_report
        from harness.render.report import comparison_report

        judged = self._judged
        report = comparison_report(judged) if isinstance(judged, Comparison) else leaderboard_report(judged)
        return click.unstyle(output.call_renderer("text", replace(report, rest=())))
