"""Rows for what is not a measurement: failures, missing cases and changed output."""

from harness.comparison.model import Row, Verdict
from harness.runs.model import OUTPUT, TIME, Case, Run

LOST = "Head no longer supports this case."


def outcome_row(case: Case, run: Run) -> Row | None:
    """The row of a case that did not run on both sides."""
    base, head = case.outcomes[0], case.outcomes[-1]
    verdict: Verdict
    detail = head.detail or base.detail
    match base.state, head.state:
        case "ok", "ok":
            return None
        case ("unreached", _) | (_, "unreached"):
            verdict = "inconclusive"
        case "failed", "failed":
            verdict = "broken"
        case _, "failed":
            verdict = "failed"
        case "ok", "unsupported" if run.sides[0].engine == run.sides[-1].engine:
            verdict, detail = "failed", f"{LOST} {head.detail}"
        case "failed", "ok":
            verdict, detail = "added", f"Only head runs this case. Base failed:\n{base.detail}"
        case "unsupported", "ok" if run.sides[0].engine != run.sides[-1].engine:
            verdict = "unsupported"
        case _, "ok":
            verdict = "added"
        case _, "absent":
            verdict = "removed"
        case _:
            verdict = "unsupported"
    row = Row(name=case.name, metric=TIME, unit="second", verdict=verdict, detail=detail)
    row.unreached = verdict == "inconclusive"
    return row


def output_row(case: Case) -> Row | None:
    if case.difference is None:
        return None
    return Row(name=case.name, metric=OUTPUT, unit="", verdict="output-changed", difference=case.difference)
