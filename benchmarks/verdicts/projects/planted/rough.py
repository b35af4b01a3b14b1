"""A busy cloud host, whose cores lose speed in phases that the kernel bills as CPU time.

No other process can imitate that, so the engine does. The wall clock says only which phase it is, alike for
every process. What a call owes is counted and paid in CPU time, so that sharing a core changes nothing.
"""

import os
import random
from collections.abc import Callable
from itertools import accumulate
from time import monotonic, process_time, thread_time
from typing import Any

_TICK = 0.001


def speeds() -> list[float]:
    """One a tick: full speed and two thirds in turn for 3 to 40 ms, and at times a tenth for 5 to 15 ms."""
    rng = random.Random(0)
    ticks: list[float] = []
    for _ in range(650):
        for speed, shortest, longest, chance in ((1.0, 3, 40, 1), (2 / 3, 3, 40, 1), (0.1, 5, 15, 0.3)):
            if rng.random() < chance:
                ticks += [speed] * rng.randint(shortest, longest)
    return ticks


class Host:
    def __init__(self, speeds: list[float]) -> None:
        # Ticks are floats, which Python recycles. Integers would be counted among the engine's allocations.
        self._sums = {float(tick): total for tick, total in enumerate(accumulate(speeds, initial=0.0))}
        self._ticks = float(len(speeds))
        self._debt = 0.0  # seconds of work at full speed

    def mean_speed(self, start: float, end: float) -> float:
        first, last = start // _TICK, end // _TICK + 1
        sums, ticks = self._sums, self._ticks
        laps = last // ticks - first // ticks
        return (laps * sums[ticks] + sums[last % ticks] - sums[first % ticks]) / (last - first)

    def slowed(self, function: Callable[..., Any], parallel: bool = False) -> Callable[..., Any]:
        # A parallel call works in other threads, and its caller waits for one thread's share.
        clock, threads = (process_time, int(os.environ["HARNESS_THREADS"])) if parallel else (thread_time, 1)

        def call(*arguments: Any) -> Any:
            start, cpu = monotonic(), clock()
            result = function(*arguments)
            lost = (clock() - cpu) / threads * (1 - self.mean_speed(start, monotonic()))
            self._debt += lost
            if self._debt > 0:
                self._repay()
            return result

        return call

    def _repay(self) -> None:
        """The rest of the work also goes at the host's speed."""
        cpu = thread_time()
        while self._debt > 0:
            now, before, cpu = monotonic(), cpu, thread_time()
            paid = (cpu - before) * self.mean_speed(now, now)
            self._debt -= paid
