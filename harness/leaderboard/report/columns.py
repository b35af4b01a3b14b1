"""The columns and words of one case's ranking."""

from collections.abc import Callable
from dataclasses import dataclass

from harness.leaderboard.model import Figure, Placing, Ranking
from harness.phrases import counted
from harness.render import numbers
from harness.runs.model import ALLOCATIONS, BYTES_ALLOCATED, PEAK_MEMORY, RETAINED_MEMORY


@dataclass(frozen=True)
class SortableCell:
    text: str = "-"
    value: float | None = None  # to sort by


@dataclass(frozen=True)
class Figures:
    """The engines of a table that have figures, under the columns that any of them fills."""

    titles: list[str]
    rows: list[tuple[Placing, list[SortableCell]]]


def _cell(found: Figure | None, show: Callable[[float], str]) -> SortableCell:
    return SortableCell(show(found.value), found.value) if found else SortableCell()


def _seconds(value: float) -> str:
    return numbers.quantity(value, "second")


def _margin(found: Figure | None) -> SortableCell:
    if found is None:
        return SortableCell()
    return SortableCell(
        f"±{found.margin:.1%}" if found.margin < 0.0995 else f"±{found.margin:.0%}", found.margin
    )


def _memory(metric: str, unit: str) -> Callable[[Placing], SortableCell]:
    return lambda entry: SortableCell(
        numbers.quantity(entry.memory.get(metric), unit), entry.memory.get(metric)
    )


_COLUMNS: dict[str, Callable[[Placing], SortableCell]] = {
    "MB/s": lambda entry: _cell(entry.bytes_per_second, lambda value: numbers.quantity(value / 1e6, "count")),
    "tokens/s": lambda entry: _cell(entry.tokens_per_second, lambda value: numbers.quantity(value, "count")),
    "time": lambda entry: _cell(entry.time, _seconds),
    "95%": lambda entry: _margin(entry.time),
    "scaling": lambda entry: _cell(entry.scaling, lambda v: f"×{v:.2f} {_margin(entry.scaling).text}"),
    "peak": _memory(PEAK_MEMORY, "byte"),
    "retained": _memory(RETAINED_MEMORY, "byte"),
    "B/op": _memory(BYTES_ALLOCATED, "count"),
    "allocs/op": _memory(ALLOCATIONS, "count"),
}


def figures(table: Ranking) -> Figures:
    timed = [entry for entry in table.entries if entry.time]
    titles = [title for title, cell in _COLUMNS.items() if any(cell(e).value is not None for e in timed)]
    return Figures(titles, [(entry, [_COLUMNS[title](entry) for title in titles]) for entry in timed])


def place(entry: Placing) -> str:
    """An engine's rank, or the word for why it has none."""
    return entry.status if entry.rank is None else str(entry.rank)


def lead(entry: Placing) -> str:
    """The one figure that stands for an entry."""
    if entry.bytes_per_second:
        return numbers.rate(entry.bytes_per_second.value, "byte")
    if entry.tokens_per_second:
        return numbers.rate(entry.tokens_per_second.value, "token")
    return _seconds(entry.time.value) if entry.time else ""


def conditions(table: Ranking) -> str:
    rounds = max(entry.rounds for entry in table.entries)
    how = f"{table.cache}, {counted(table.threads, 'thread')}, {counted(rounds, 'round')}"
    return how + ", provisional ranks" * table.provisional if rounds else "not timed"


def untimed(table: Ranking) -> dict[str, list[Placing]]:
    """The engines without figures, by their status."""
    groups: dict[str, list[Placing]] = {}
    for entry in table.entries:
        if not entry.time:
            groups.setdefault(entry.status, []).append(entry)
    return groups
