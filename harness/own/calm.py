"""Waiting for a free core. Other tools report wall time, which a neighbour on the core inflates."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.rounds.budget import Budget
from harness.rounds.cores import physical_cores, pinnable_cores

_PROBE_SECONDS = 0.006  # longer than the system lets one of two processes run
_FREE_SHARE = 0.9
_PAUSE_SECONDS = 0.05
_FIRST_ALLOWANCE, _ALLOWED_SHARE = 0.01, 0.5  # of the budget, and of the time spent since


def is_free(core: int) -> bool:
    """Leaves this thread on the core."""
    os.sched_setaffinity(0, {core})
    started, used = time.perf_counter(), time.thread_time()
    while (elapsed := time.perf_counter() - started) < _PROBE_SECONDS:
        pass
    return time.thread_time() - used > _FREE_SHARE * elapsed


class Calm:
    """On a machine that is never calm, waiting costs at most half of the time."""

    def __init__(
        self,
        budget: Budget,
        is_free: Callable[[int], bool] = is_free,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._budget = budget
        self._is_free = is_free
        self._sleep = sleep
        self._waited = 0.0
        self._cores = physical_cores(pinnable_cores())

    def free_core(self) -> int:
        """Or, once waiting has taken its share, any core."""
        budget = self._budget
        while True:
            started = budget.spent()
            for core in self._cores:
                if self._is_free(core):
                    self._cores.sort(key=core.__ne__)
                    return core
            # A budget that the user gave is better spent on noisy rounds than on none.
            allowance = _FIRST_ALLOWANCE * budget.seconds + _ALLOWED_SHARE * budget.spent() / (
                1 + budget.hard
            )
            if self._waited > allowance:
                return self._cores[0]
            budget.check()
            self._sleep(_PAUSE_SECONDS)
            self._waited += budget.spent() - started

    @contextmanager
    def moment(self, pinned: bool) -> Iterator[None]:
        """Children that are started meanwhile have a free core, and if `pinned` only that one."""
        if not self._cores:
            yield
            return
        try:
            core = self.free_core()
            os.sched_setaffinity(0, {core} if pinned else pinnable_cores())
            yield
        finally:
            os.sched_setaffinity(0, pinnable_cores())
