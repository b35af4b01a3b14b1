"""The time that a comparison may take, and how long an answer is waited for."""

import time

# What is left for judging, storing and printing.
_CLOSING_SHARE, _CLOSING_SECONDS = 0.1, 1.5
# The end is kept for suspects, so that one raised by the last look can still be settled.
_SUSPECT_SHARE = 0.08


class OutOfTime(Exception):
    pass


class Budget:
    def __init__(self, seconds: float, spent: float = 0.0) -> None:
        self.seconds = seconds
        self.started = time.monotonic() - spent
        self.deadline = self.started + seconds - min(_CLOSING_SHARE * seconds, _CLOSING_SECONDS)

    def spent(self) -> float:
        return time.monotonic() - self.started

    def left(self) -> float:
        return self.deadline - time.monotonic()

    def spare(self) -> float:
        """What is left for rows that are not suspects."""
        return self.left() - _SUSPECT_SHARE * self.seconds

    def check(self) -> None:
        if self.left() <= 0:
            raise OutOfTime

    def cancel(self) -> None:
        self.deadline = self.started

    def patience(self, expected: float | None = None) -> float:
        """Seconds until silence is a hang. `expected` is what the same request took on the other side."""
        if expected is None:
            return max(self.seconds / 3, 10.0)
        return min(max(10.0, 100 * expected), max(self.seconds / 3, 20 * expected, 1.0))
