"""A run that was cut short says so, and can never be judged a pass."""

from harness.comparison.judge import judge
from harness.runs.model import Case, Outcome, Run

_UNMEASURED = "The run was interrupted before this was measured."
_REST = "(the rest)"


def mark_interrupted(run: Run) -> None:
    unreached = [Outcome("unreached", _UNMEASURED)] * len(run.sides)
    for case in run.cases:
        empty = [series for series in case.series if not series.values[0]]
        for series in empty:
            series.problem = series.problem or _UNMEASURED
        sound = not case.difference and all(outcome.state == "ok" for outcome in case.outcomes)
        if sound and case.unchecked and len(empty) == len(case.series):
            case.outcomes, case.series = unreached, []
    run.notes.insert(0, "The run was interrupted. This is what was known by then.")
    # Undecided rows can pass, or be accepted later. One that was never reached cannot.
    if not any(row.unreached for row in judge(run).rows):
        run.cases.append(Case(name=_REST, outcomes=unreached))
