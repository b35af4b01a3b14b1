"""Tables in benchstat's layout."""

import math
import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from harness.comparison.table_model import CellChange, Column, Table
from harness.render.gobench import context_lines

_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PARTS = "%{}s%-{}s%-{}s"
_BYTES = re.compile(r"(?:[^/]*[-*\s])?(?:B|bytes)(?:[-*/\s]|$)")


class _Scale(NamedTuple):
    start: float  # the smallest value that it suits
    factor: float
    template: str


def _scales(step: int, prefixes: list[str], lowest: int) -> list[_Scale]:
    """Four significant digits for each prefix, and more decimals below the smallest."""
    steps = [(prefixes[0], lowest, decimals) for decimals in range(10, 3, -1)]
    steps += [(prefix, lowest + at, decimals) for at, prefix in enumerate(prefixes) for decimals in (3, 2, 1)]
    return [
        _Scale(float(f"9.9995e{2 - decimals}") * step**power, step**power, f"%.{decimals}f{prefix}")
        for prefix, power, decimals in steps
    ]


_DECIMAL = _scales(1000, ["n", "µ", "m", "", "k", "M", "G", "T"], -3)
_BINARY = _scales(1024, ["", "Ki", "Mi", "Gi", "Ti"], 0)
_ZERO = _Scale(0, 1, "%.3f")


def render_tables(tables: list[Table]) -> str:
    blocks = []
    shown: dict[str, str] = {}
    for table in tables:
        blocks.append("\n".join([*context_lines(shown, table.context), *_table_lines(table)]) + "\n")
        shown = table.context
    return "\n".join(blocks)


def _table_lines(table: Table) -> list[str]:
    scales = _BINARY if _BYTES.match(table.unit) else _DECIMAL
    # A row shares the scale of its smallest figure, so that its cells compare at a glance.
    sizes = (
        [abs(cell.center) if cell and cell.center else math.inf for cell in column.cells]
        for column in table.columns
    )
    row_scales = _choose_scales(list(map(min, zip(*sizes, strict=True))), scales)
    footnotes = _Footnotes(table)
    has_geomean = len(table.names) > 1

    names = [*table.names, *["geomean"] * has_geomean]
    width = max(map(len, names))
    blocks = [[" " * width] * 2 + [name.ljust(width) for name in names]]
    for index, column in enumerate(table.columns):
        figures = _figure_parts(column, row_scales, footnotes)
        changes = _change_parts(column, footnotes) if index else []
        if has_geomean:
            geomean = column.geomean
            [scale] = _choose_scales([geomean.center or 0], scales)
            last = [scale.template % (geomean.center / scale.factor) if geomean.center else "", "", ""]
            if index:
                last += [_percent(geomean.ratio), "", ""]
            last[-1] = footnotes[geomean.footnotes]
            for part, text in zip(figures + changes, last, strict=True):
                part.append(text)
        blocks.append(_block(column.label, table.unit, figures, changes))
    lines = list(map("".join, zip(*blocks, strict=True)))
    return [lines[0] + " │", lines[1] + " │", *map(str.rstrip, lines[2:]), *footnotes.legend]


def _choose_scales(values: list[float], scales: list[_Scale]) -> list[_Scale]:
    starts = [scale.start for scale in scales[1:]] + [math.inf]
    choices = [*scales, _ZERO]
    return [choices[bisect_right(starts, value)] for value in values]


class _Footnotes(dict[tuple[str, ...], str]):
    """The marks for each set of footnotes, numbered in reading order."""

    def __init__(self, table: Table) -> None:
        used: dict[tuple[str, ...], None] = {(): None}
        for row in zip(*(column.cells for column in table.columns), strict=True):
            for cell in row:
                if cell:
                    used[cell.footnotes] = None
                    if cell.change:
                        used[cell.change.footnotes] = None
        if len(table.names) > 1:
            used.update((column.geomean.footnotes, None) for column in table.columns)
        texts = dict.fromkeys(text for group in used for text in group)
        marks = {text: str(number).translate(_SUPERSCRIPT) for number, text in enumerate(texts, 1)}
        super().__init__({group: "".join(f" {marks[text]}" for text in group) for group in used})
        self.legend = [f"{mark} {text}" for text, mark in marks.items()]


def _figure_parts(column: Column, scales: list[_Scale], footnotes: _Footnotes) -> list[list[str]]:
    cells = column.cells
    spreads = [_spread(cell.spread) if cell else "" for cell in cells]
    width = max(map(len, spreads))
    marked = {spread: spread and " ± " + spread.rjust(width) for spread in set(spreads)}
    return [
        [
            template % (cell.center / factor) if cell else ""
            for cell, (_, factor, template) in zip(cells, scales, strict=True)
        ],
        [marked[spread] for spread in spreads],
        [footnotes[cell.footnotes] if cell else "" for cell in cells],
    ]


def _spread(spread: float) -> str:
    return "∞" if spread == math.inf else "?" if math.isnan(spread) else f"{spread:.0%}"


def _change_parts(column: Column, footnotes: _Footnotes) -> list[list[str]]:
    changes = [cell and cell.change for cell in column.cells]
    return [
        [_delta(change) if change else "" for change in changes],
        [_evidence(change.p_value, *change.samples) if change else "" for change in changes],
        [footnotes[change.footnotes] if change else "" for change in changes],
    ]


def _delta(change: CellChange) -> str:
    if not change.significant:
        return "~"
    return "0.00%" if change.ratio == 1 else _percent(change.ratio)


def _percent(ratio: float | None) -> str:
    return "?" if ratio is None else f"{(ratio - 1) * 100:+.2f}%"


@lru_cache(maxsize=4096)
def _evidence(p_value: float | None, base: int, head: int) -> str:
    if not base or not head:
        return ""
    sizes = f"n={base}" if base == head else f"n={base}+{head}"
    return f" (p={p_value:.3f} {sizes})" if p_value else f" ({sizes})"


def _block(label: str, unit: str, figures: list[list[str]], changes: list[list[str]]) -> list[str]:
    """One side's two header lines and its body, all of one width. A figure goes right, its remarks left."""
    figure_widths, change_widths = ([max(map(len, part)) for part in parts] for parts in (figures, changes))
    change_width = max(sum(change_widths), len("vs base")) + 2 if changes else 0
    figure_width = max(sum(figure_widths), len(unit), len(label) - change_width)
    header = [
        " │ " + label.center(figure_width + change_width),
        " │ " + unit.center(figure_width) + ("  vs base" if changes else "").ljust(change_width),
    ]
    template = " " * (figure_width + 3 - sum(figure_widths)) + _PARTS.format(*figure_widths)
    if changes:
        template += "  " + _PARTS.format(*change_widths) + " " * (change_width - 2 - sum(change_widths))
    return header + [template % row for row in zip(*figures, *changes, strict=True)]
