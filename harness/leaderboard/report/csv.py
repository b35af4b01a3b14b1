"""The leaderboard as CSV: one line for each case and engine, with unrounded figures."""

from harness.leaderboard.model import Figure, Leaderboard, Placing, Ranking
from harness.render.csv import as_csv, text_cell
from harness.runs.model import MEMORY_METRICS

_FIGURES = ("time", "bytes_per_second", "tokens_per_second", "one_thread", "scaling")
COLUMNS = (
    *("name", "cache", "threads", "engine", "status", "rank", "rounds"),
    *(f"{figure}{end}" for figure in _FIGURES for end in ("", "_low", "_high")),
    *(metric.replace("-", "_") for metric in MEMORY_METRICS),
    "first_differing_input",
)


def render(board: Leaderboard) -> str:
    return as_csv(COLUMNS, (_cells(table, entry) for table in board.tables for entry in table.entries))


def _cells(table: Ranking, entry: Placing) -> list[str | float | None]:
    figures: list[Figure | None] = [getattr(entry, name) for name in _FIGURES]
    return [
        *(text_cell(table.name), table.cache, table.threads),
        *(text_cell(entry.engine), entry.status, entry.rank, entry.rounds),
        *(part for f in figures for part in ((f.value, *f.interval) if f else (None, None, None))),
        *map(entry.memory.get, MEMORY_METRICS),
        text_cell(entry.difference.input) if entry.difference else "",
    ]
