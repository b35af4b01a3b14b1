"""What a leaderboard's report says."""

import glob
import shlex
from collections.abc import Iterator

from harness.leaderboard.model import Leaderboard, Placing, Status
from harness.leaderboard.report import columns
from harness.render.document import OUTCOMES, Block, Grid, GridRow, Passage, Report
from harness.render.evidence import facts, gist

MEMORY_NOTE = "Memory figures leave out the loaded model. Only a case that loads one shows its size."
_TROUBLES: tuple[Status, ...] = ("failed", "differs", "unreached", "extra-threads", "absent")  # worst first


def leaderboard_report(board: Leaderboard) -> Report:
    run, found = board.run, troubles(board)
    provisional = any(table.provisional for table in board.tables)
    counted_memory = any(entry.memory for table in board.tables for entry in table.entries)
    passed = "Provisional" if provisional else "Ranked"
    return Report(
        tone=board.exit_status or 2 * provisional,
        outcome=OUTCOMES[board.exit_status] if board.exit_status else passed,
        headline=board.headline,
        context=[run.machine.get("cpu", "An unknown processor"), f"{run.threads} cores"],
        worst=found[0] if found else None,
        steps=list(_steps(board, found, provisional)),
        notes=[*run.notes, *[MEMORY_NOTE] * counted_memory],
        rest=[*_rankings(board), *found[1:]],
    )


def troubles(board: Leaderboard) -> list[Passage]:
    """Why an engine has no rank, with the cases that share the reason."""
    groups: dict[object, tuple[Placing, list[str]]] = {}
    for table in board.tables:
        for entry in table.entries:
            if entry.status in _TROUBLES:
                key = entry.engine, entry.status, entry.detail, entry.difference and entry.difference.field
                groups.setdefault(key, (entry, []))[1].append(table.name)
    ordered = sorted(groups.values(), key=lambda group: _TROUBLES.index(group[0].status))
    return [_trouble(entry, cases, board) for entry, cases in ordered]


def _trouble(entry: Placing, cases: list[str], board: Leaderboard) -> Passage:
    found = entry.difference
    words = [
        "harness",
        "run",
        "--engine",
        entry.engine,
        "--filter",
        glob.escape(cases[0]),
        *board.run.options,
    ]
    return Passage(
        f"{entry.status}: {entry.engine} on",
        cases,
        lead=f"{gist(found)}, such as:" if found else "",
        facts=facts(found, ("reference", "engine")) if found else {},
        log=entry.detail,
        commands=[shlex.join(words)] if entry.status in ("failed", "differs") else [],
        verdict=entry.status,
    )


def _steps(board: Leaderboard, found: list[Passage], provisional: bool) -> Iterator[Passage]:
    if board.exit_status and found:
        yield Passage("To rank that engine, remove the cause and run again.")
    elif board.exit_status:
        yield Passage("To get ranks, choose cases that these engines support.")
    if provisional:
        yield Passage("For firm ranks, run again on an idle machine, with a larger --budget or fewer cases.")


def _rankings(board: Leaderboard) -> Iterator[Block]:
    for table in board.tables:
        title, figures = f"{table.name} ({columns.conditions(table)})", columns.figures(table)
        rows = [GridRow([columns.place(e), e.engine, *(c.text for c in cells)]) for e, cells in figures.rows]
        heading = GridRow(["rank", "engine", *figures.titles])
        yield Grid(title, heading, rows, name_column=1) if rows else Passage(title)
        for status, entries in columns.untimed(table).items():
            yield Passage(f"{status}:", [entry.engine for entry in entries])
