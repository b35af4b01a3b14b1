"""Whose fault a failure is. Nothing here starts a process or reads a clock."""

from collections.abc import Callable, Mapping, Sequence

from harness.runs.model import Outcome

Faults = Mapping[int, Outcome]  # by side


def is_accident(faults: Faults, base_failed_before: bool) -> bool:
    """Base's failure excuses head from the comparison, so once is not enough."""
    states = {side: outcome.state for side, outcome in faults.items()}
    return states == {0: "failed"} and not base_failed_before


def outcomes_after(
    faults: Faults, before: Sequence[Outcome], alone: Callable[[int], Outcome] | None = None
) -> list[Outcome]:
    """In a pair, a side that was not at fault has yet to show that it works, so it runs the case `alone`."""
    if alone is None:
        return [faults.get(side, outcome) for side, outcome in enumerate(before)]
    outcomes = [faults.get(side) or alone(side) for side in range(len(before))]
    if any(outcome.state == "ok" for outcome in outcomes):
        # Silence is a hang after all, once the other side has done the same work.
        return [Outcome("failed", o.detail) if o.state == "unreached" else o for o in outcomes]
    return outcomes
