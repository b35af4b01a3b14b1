"""What the job summary and the comment say, within GitHub's limits."""

from dataclasses import replace

from harness.comparison.model import Comparison
from harness.phrases import tail
from harness.render.document import Passage
from harness.render.markdown import render_markdown
from harness.render.markdown_text import fenced
from harness.render.report import comparison_report
from harness.render.wording import is_flagged

ACCEPT_LABEL = "harness-accept"
SUMMARY_LIMIT = 1024 * 1024
COMMENT_LIMIT = 65_536


def summary(comparison: Comparison, limit: int = SUMMARY_LIMIT) -> str:
    report = comparison_report(comparison, accept=f"give the pull request the label {ACCEPT_LABEL}")
    if (commit := comparison.run.sides[-1].commit) and any(step.commands for step in report.steps):
        # No ordinary clone has a pull request's merge commit.
        fetch = Passage(
            "To run these commands in your clone, first:", commands=[f"git fetch origin {commit}"]
        )
        report = replace(report, steps=[*report.steps, fetch])
    return render_markdown(report, limit)


def no_comparison(cause: str) -> str:
    return f"### ⚠️ Undecided: no comparison was made\n\n{fenced(tail(cause, 3000))}\n"


def worth_saying(comparison: Comparison) -> bool:
    moved = any(is_flagged(row) or row.verdict == "improved" for row in comparison.rows)
    return moved or comparison.exit_status != 0


def marker(name: str) -> str:
    """How the commenter knows its own comment."""
    return f"<!-- harness comment: {name} -->\n"


def comment_body(name: str, result: Comparison | str, footer: str) -> str:
    """`result` is a comparison, or the reason that there is none."""
    room = COMMENT_LIMIT - len(f"{marker(name)}\n{footer}".encode())
    text = no_comparison(result) if isinstance(result, str) else summary(result, room)
    return f"{marker(name)}{text}\n{footer}"
