"""What to do next. A step is given only where it can help."""

from harness.comparison.details import has_budget, repeat_command, whole_command
from harness.comparison.model import Comparison, Row
from harness.render.document import Passage
from harness.render.passages import causes

ACCEPT_OPTION = "name its cases with --accept"


def next_steps(comparison: Comparison, deciding: list[Row], accept: str = ACCEPT_OPTION) -> list[Passage]:
    """`deciding` are the rows that the exit status rests on."""
    if comparison.exit_status == 0:
        return []
    if comparison.exit_status == 1:
        return _after_failure(comparison, deciding, accept)
    return _to_decide(comparison, deciding)


def _after_failure(comparison: Comparison, rows: list[Row], accept: str) -> list[Passage]:
    steps = []
    if rows and rows[0].difference:
        rows = [*causes(rows)[0].rows, *rows]  # the case of the example is the one to look into
    if details := [comparison.details[row.name] for row in rows if row.name in comparison.details]:
        what, command = repeat_command(comparison.run, rows, "flagged")
        steps.append(Passage(f"To repeat {what}:", commands=[command]))
        further = ([text for use, text in found.commands.items() if use != "reproduce"] for found in details)
        if commands := next(filter(None, further), None):
            steps.append(Passage("To find the cause:", commands=commands))
    elif not all(row.acceptable for row in rows):
        steps.append(Passage("To get figures, mend what failed and record head again."))
    elif any(row.verdict == "regressed" for row in rows):
        steps.append(Passage("To rule out a change in the machine, record both sides again, in turn."))
    if all(row.acceptable for row in rows):
        steps.append(Passage(f"If the change is intended, {accept}."))
    return steps


def _to_decide(comparison: Comparison, rows: list[Row]) -> list[Passage]:
    run = comparison.run
    unbounded = ", with no --budget" * has_budget(run)
    if not any(row.verdict == "inconclusive" for row in rows):
        return [
            Passage("To get a verdict, mend what stops the cases, or choose some that both sides can run.")
        ]
    # A row with a reason of its own is not waiting for more samples.
    if rows[0].detail or rows[0].unreached:
        step = f"To get a verdict, remove that cause and compare again{unbounded}"
        return [Passage(f"{step}:", commands=[whole_command(run)]) if run.paired else Passage(f"{step}.")]
    if not run.paired:
        return [Passage("To get a verdict, record more samples of each side, on an idle machine.")]
    what, command = repeat_command(run, [row for row in rows if not row.detail], "undecided", bounded=False)
    steps = [Passage(f"To get a verdict, measure {what} alone{unbounded}:", commands=[command])]
    if not unbounded:
        steps.append(Passage("To see whether this machine is too noisy:", commands=["harness doctor"]))
    return steps
