"""The comparison as JSON, for programs."""

import msgspec

from harness.comparison.headline import deciding_rows
from harness.comparison.model import Comparison
from harness.render.advice import next_steps

SCHEMA = 1


def render_json(comparison: Comparison) -> str:
    run = comparison.run
    steps = next_steps(comparison, deciding_rows(comparison.rows, comparison.exit_status))
    document = {
        "schema": SCHEMA,
        "verdict": comparison.verdict,
        "headline": comparison.headline,
        "summary": comparison.summary,
        "next_steps": [{"text": step.title, "commands": step.commands} for step in steps],
        "exit_status": comparison.exit_status,
        "paired": run.paired,
        "seconds": run.seconds,
        "sides": run.sides,
        "machine": run.machine,
        "geomeans": comparison.geomeans,
        "notes": comparison.notes,
        "cases": comparison.rows,
    }
    return as_json(document)


def as_json(document: object) -> str:
    return msgspec.json.format(msgspec.json.encode(document), indent=2).decode() + "\n"
