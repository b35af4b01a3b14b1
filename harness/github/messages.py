"""What the job summary and the comment say, within GitHub's limits."""

from harness.comparison.model import Comparison
from harness.phrases import tail
from harness.render.markdown import render_markdown
from harness.render.markdown_text import code, fenced
from harness.render.wording import blocks, is_flagged

ACCEPT_LABEL = "harness-accept"
SUMMARY_LIMIT = 1024 * 1024
COMMENT_LIMIT = 65_536


def summary(comparison: Comparison, limit: int = SUMMARY_LIMIT) -> str:
    advice = _advice(comparison)
    return render_markdown(comparison, limit - len(advice.encode())) + advice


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


def _advice(comparison: Comparison) -> str:
    blocking = {row.verdict for row in comparison.rows if blocks(row)}
    sentences = []
    if blocking and (commit := comparison.run.sides[-1].commit):
        # No ordinary clone has a pull request's merge commit.
        sentences.append(f"To reproduce this, first run {code(f'git fetch origin {commit}')}.")
    if blocking - {"failed"}:
        sentences.append(f"If the change is intended, give the pull request the label `{ACCEPT_LABEL}`.")
    return f"\n{' '.join(sentences)}\n" if sentences else ""
