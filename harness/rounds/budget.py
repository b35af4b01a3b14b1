"""The time that a comparison may take, and how long an answer is waited for."""

import math
import time
from collections.abc import Callable

# What is left for judging, storing and printing.
_CLOSING_SHARE, _CLOSING_SECONDS = 0.1, 1.5
CAP_SECONDS = 480.0
_CAP_SWEEPS = 15


class OutOfTime(Exception):
    pass


class Budget:
    """A `hard` one is the user's. Any other is only a cap, which grows with the machine's slowness."""

    def __init__(
        self,
        seconds: float,
        spent: float = 0.0,
        *,
        hard: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.seconds = seconds
        self.hard = hard
        self._clock = clock
        self._started = clock() - spent
        self._limit = seconds - min(_CLOSING_SHARE * seconds, _CLOSING_SECONDS) if hard else math.inf

    def spent(self) -> float:
        return self._clock() - self._started

    def left(self) -> float:
        return self._limit - self.spent()

    def swept(self) -> None:
        """Everything has had its first rounds, which shows how fast this machine is."""
        if self._limit == math.inf:
            self._limit = max(self.seconds, _CAP_SWEEPS * self.spent())

    def check(self) -> None:
        if self.left() <= 0:
            raise OutOfTime

    def cancel(self) -> None:
        self._limit = 0.0

    def patience(self, expected: float | None = None) -> float:
        """Seconds until silence is a hang. `expected` is what the same request took on the other side."""
        if expected is None:
            return max(self.seconds / 3, 10.0)
        return min(max(10.0, 100 * expected), max(self.seconds / 3, 20 * expected, 1.0))
