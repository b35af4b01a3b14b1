"""What the stopping rule would do, on rounds that are drawn instead of run."""

from collections.abc import Callable

from harness.stats.paired import Judgement, judge_rounds


def replay(draw: Callable[[], float], threshold: float, rows: int, limit: int) -> tuple[Judgement, int]:
    """The judgement at the moment of stopping, and the rounds that it took. `draw` gives a log ratio."""
    changes: list[float] = []
    while True:
        changes += draw(), draw()
        judgement = judge_rounds(changes, threshold, rows)
        if judgement.finding != "inconclusive" or len(changes) >= limit:
            return judgement, len(changes)
