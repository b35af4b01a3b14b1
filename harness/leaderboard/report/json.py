"""The leaderboard as JSON, for programs."""

from harness.leaderboard.model import Leaderboard
from harness.render.json import SCHEMA, as_json


def render(board: Leaderboard) -> str:
    run = board.run
    document = {
        "schema": SCHEMA,
        "headline": board.headline,
        "exit_status": board.exit_status,
        "seconds": run.seconds,
        "engines": run.sides,
        "machine": run.machine,
        "notes": run.notes,
        "cases": board.tables,
    }
    return as_json(document)
