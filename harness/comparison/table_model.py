"""benchstat's view of an unpaired run: one table a unit and context, one column a side."""

from msgspec import Struct


class CellChange(Struct, frozen=True, gc=False):
    """A cell against the first column's."""

    ratio: float | None  # None for growth from zero, and where it is not significant
    significant: bool  # False is shown as `~`
    p_value: float | None  # None where no test was made
    samples: tuple[int, int]  # 0 for a side that has only a summary
    footnotes: tuple[str, ...] = ()


class Cell(Struct, gc=False):
    center: float
    spread: float  # the wider half of the 95% interval over the centre; infinite with none, NaN if it spans 0
    footnotes: tuple[str, ...] = ()
    change: CellChange | None = None


class Geomean(Struct):
    center: float | None
    ratio: float | None  # over the benchmarks that the first column has too
    footnotes: tuple[str, ...] = ()


class Column(Struct):
    label: str
    cells: list[Cell | None]  # one for each of the table's names
    geomean: Geomean


class Table(Struct):
    context: dict[str, str]
    unit: str  # as benchstat spells it, such as `sec/op`
    names: list[str]
    columns: list[Column]
