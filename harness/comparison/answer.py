"""What someone who upgrades asks: are the tokens the same, and how did speed and memory move?"""

from collections.abc import Mapping, Sequence

from harness.comparison.model import Row
from harness.phrases import counted, first_of
from harness.runs.model import ASPECTS, TIME, TOKENS, Run

_TOKEN_COUNTS = 2  # the table has the others
_COSTS = (("Speed", "time", ("slower", "faster")), ("Memory", "memory", ("more", "less")))


def is_upgrade(run: Run) -> bool:
    """Whether the sides differ in something other than the project's own source."""
    return any(side.kind in ("package", "engine") or side.changes for side in run.sides)


def on_outputs(run: Run) -> str:
    compared = sum(case.compared for case in run.cases)
    found = [case.difference for case in run.cases if case.difference]
    if not compared:
        return ""
    ours = [case for case in run.cases if case.hash]  # another tool's benchmarks have no output
    unseen = sum(not case.digests for case in ours if case.outcomes[0].state in ("ok", "unreached"))
    rest = f", but {counted(unseen, 'case')} could not be compared" if unseen else ""
    if not found:
        inputs = f"all {compared:,} inputs" if compared > 1 else "the one input"
        return f"The tokens are the same: the sides agree on {inputs}{rest}."
    fields = dict.fromkeys(part.field for first in found for part in (first, *first.others))
    agreeing = (
        f"the sides agree on {compared - sum(first.differing for first in found):,} of {compared:,} inputs"
    )
    if "ids" in fields:
        return f"The tokens differ: {agreeing}{rest}."
    return f"The ids are the same, but the output differs in {first_of(list(fields), 4)}: {agreeing}{rest}."


def on_costs(rows: Sequence[Row], geomeans: Mapping[str, float]) -> list[str]:
    sentences = [
        f"{row.name} takes {row.head:,.1f} tokens a text, not {row.base:,.1f} ({row.ratio - 1:+.1%})."
        for row in rows
        if row.metric == TOKENS and row.ratio and row.ratio != 1
    ][:_TOKEN_COUNTS]
    mean = f"; time changed by {geomeans[TIME] - 1:+z.1%} on average" if TIME in geomeans else ""
    for title, aspect, words in _COSTS:
        if own := [row for row in rows if row.metric in ASPECTS[aspect] and row.base is not None]:
            moves = [
                f"{word} in {counted(cases, 'case')}"
                for verdict, word in zip(("regressed", "improved"), words, strict=True)
                if (cases := len({row.name for row in own if row.verdict == verdict}))
            ]
            calm = "unchanged" if all(row.verdict == "unchanged" for row in own) else "no change was shown"
            overall = mean if moves and aspect == "time" else ""
            sentences.append(f"{title}: {' and '.join(moves) or calm}{overall}.")
    return sentences
