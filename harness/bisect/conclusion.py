"""From where the search ended to what can be said."""

from collections.abc import Sequence

from harness.bisect.model import Bisection, Candidate, Outcome
from harness.bisect.search import SearchEnd
from harness.comparison.model import Row

_MOST_OF_IT = 0.65


def conclude(result: SearchEnd, ends: Row, good: Candidate, candidates: list[Candidate]) -> Bisection:
    last = candidates[-1]
    span = f"after {good.label}, up to {last.label}"
    outcome: Outcome
    match result.kind:
        case "step" if len(candidates) == 1:
            outcome, headline = "found", f"The first bad one is {last.label}."
        case "step":
            outcome, headline = "range", f"The cause lies {span}. Those between could not be measured."
        case "gradual":
            outcome, headline = "gradual", f"The change is gradual: it builds up {span}."
        case "out-of-time":
            outcome, headline = "out-of-time", f"The budget ended. The cause lies {span}. Raise --budget."
        case _:
            outcome = "unconfirmed"
            headline = f"The change seems to lie {span}, but did not show again there. Run it once more."
    notes = []
    if result.share < _MOST_OF_IT:
        notes.append(
            f"That is about {result.share:.0%} of the change. Bisect before and after it for the rest."
        )
    return Bisection(
        outcome=outcome,
        headline=headline,
        first_bad=last.id if outcome == "found" else None,
        last_good=good.id,
        candidates=candidates,
        ends=ends,
        notes=notes,
    )


def no_difference(good: str, bad: str, rows: Sequence[Row], metric: str | None) -> Bisection:
    chosen = [row for row in rows if metric in (None, row.metric) or row.base is None]
    verdicts = {row.verdict: row for row in reversed(chosen)}
    headline = (
        f"{bad} is no worse than {good}, so there is nothing to search for. Check the ends and --filter."
    )
    shown = chosen[0] if chosen else None
    if "inconclusive" in verdicts:
        shown = verdicts["inconclusive"]
        headline = f"It stayed undecided whether {bad} is worse than {good}. Raise --budget."
    elif "improved" in verdicts:
        shown = verdicts["improved"]
        headline = f"{bad} is better than {good}. Swap them to find where that happened."
    elif shown and "unchanged" not in verdicts:
        headline = f"{shown.name} does not run on {good}. Choose a good end on which it does."
    return Bisection(outcome="no-difference", headline=headline, ends=shown)
