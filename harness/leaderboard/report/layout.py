"""The columns and words that the text, Markdown and HTML leaderboards share."""

from collections.abc import Callable
from dataclasses import dataclass

from harness.leaderboard.model import Entry, Figure, Leaderboard, Table
from harness.phrases import counted
from harness.render import numbers
from harness.render.evidence import facts, gist
from harness.runs.model import ALLOCATIONS, BYTES_ALLOCATED, PEAK_MEMORY, RETAINED_MEMORY


@dataclass(frozen=True)
class Cell:
    text: str = "-"
    value: float | None = None  # to sort by


@dataclass(frozen=True)
class Grid:
    """The engines of a table that have figures, under the columns that any of them fills."""

    titles: list[str]
    rows: list[tuple[Entry, list[Cell]]]


@dataclass(frozen=True)
class Trouble:
    """One engine's failure or differing output, and the cases that share it."""

    entry: Entry
    cases: list[str]


def _cell(found: Figure | None, show: Callable[[float], str]) -> Cell:
    return Cell(show(found.value), found.value) if found else Cell()


def _seconds(value: float) -> str:
    return numbers.quantity(value, "second")


def _margin(found: Figure | None) -> Cell:
    if found is None:
        return Cell()
    return Cell(f"±{found.margin:.1%}" if found.margin < 0.0995 else f"±{found.margin:.0%}", found.margin)


def _memory(metric: str, unit: str) -> Callable[[Entry], Cell]:
    return lambda entry: Cell(numbers.quantity(entry.memory.get(metric), unit), entry.memory.get(metric))


_COLUMNS: dict[str, Callable[[Entry], Cell]] = {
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


def grid(table: Table) -> Grid:
    timed = [entry for entry in table.entries if entry.time]
    titles = [title for title, cell in _COLUMNS.items() if any(cell(e).value is not None for e in timed)]
    return Grid(titles, [(entry, [_COLUMNS[title](entry) for title in titles]) for entry in timed])


def place(entry: Entry) -> str:
    """An engine's rank, or the word for why it has none."""
    return entry.status if entry.rank is None else str(entry.rank)


def lead(entry: Entry) -> str:
    """The one figure that stands for an entry."""
    if entry.bytes_per_second:
        return numbers.rate(entry.bytes_per_second.value, "byte")
    if entry.tokens_per_second:
        return numbers.rate(entry.tokens_per_second.value, "token")
    return _seconds(entry.time.value) if entry.time else ""


def conditions(table: Table) -> str:
    rounds = max(entry.rounds for entry in table.entries)
    how = f"{table.cache}, {counted(table.threads, 'thread')}, {counted(rounds, 'round')}"
    return how if rounds else "not timed"


def untimed(table: Table) -> dict[str, list[Entry]]:
    """The engines without figures, by their status."""
    groups: dict[str, list[Entry]] = {}
    for entry in table.entries:
        if not entry.time:
            groups.setdefault(entry.status, []).append(entry)
    return groups


def troubles(board: Leaderboard) -> list[Trouble]:
    found: dict[object, Trouble] = {}
    for table in board.tables:
        for entry in table.entries:
            if entry.status not in ("ranked", "checked", "unsupported"):
                key = entry.engine, entry.status, entry.detail, entry.difference and entry.difference.field
                found.setdefault(key, Trouble(entry, [])).cases.append(table.name)
    return list(found.values())


def evidence(entry: Entry) -> dict[str, str]:
    """Where an engine's output first differs, under a label for each part."""
    if (found := entry.difference) is None:
        return {}
    return {"differing": gist(found), **facts(found, ("reference", "engine"))}


def machine(board: Leaderboard) -> str:
    known = board.run.machine
    return f"{known.get('cpu', 'An unknown processor')}, {board.run.threads} cores"
