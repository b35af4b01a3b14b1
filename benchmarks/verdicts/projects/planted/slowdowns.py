"""Slowdowns of one function. They keep nothing and change no result."""

import math
import time
from collections.abc import Callable
from typing import Any

_CALL_COST = 4  # an empty call costs about as much as this many items
_LONG = 200  # a longer argument is repeated in part, or a case of few calls would get all or nothing
_RARE_LENGTH = 41  # about one line in 300
PERIOD = 250
_SLEEP_OVERSHOOT = 60e-6


class Plant:
    """`call` is `function`, slower by about `size`, which may be changed at any time."""

    def __init__(self, function: Callable[[Any], Any], shape: str, size: float) -> None:
        self.size = size
        self.call: Callable[[Any], Any] = getattr(self, f"_{shape}")
        self._function = function
        self._debt = 0.0
        self._calls = 0
        self._cpu = time.thread_time()

    def _repay(self, argument: Any) -> None:
        while self.size and self._debt > 0:
            part = argument if len(argument) < _LONG else argument[: math.ceil(self._debt)]
            self._debt -= len(part) + _CALL_COST
            self._function(part)

    def _due(self) -> bool:
        self._calls = (self._calls + 1) % PERIOD
        return not self._calls

    def _uniform(self, argument: Any) -> Any:
        self._debt += self.size * (len(argument) + _CALL_COST)
        if self._debt > 0:
            self._repay(argument)
        return self._function(argument)

    def _rare(self, argument: Any) -> Any:
        self._debt += self.size * (len(argument) + _CALL_COST)
        if len(argument) == _RARE_LENGTH:
            self._repay(argument)
        return self._function(argument)

    def _periodic(self, argument: Any) -> Any:
        self._debt += self.size * (len(argument) + _CALL_COST)
        if self._due():
            self._repay(argument)
        return self._function(argument)

    def _sleep(self, argument: Any) -> Any:
        if self._due():
            # The clock also runs between passes, and starts again in a forked copy.
            busy = min(time.thread_time() - self._cpu, 0.01)
            if self.size:
                time.sleep(max(self.size * busy - _SLEEP_OVERSHOOT, 1e-6))
            self._cpu = time.thread_time()
        return self._function(argument)

    def _stall(self, argument: Any) -> Any:
        """All threads wait after a batch, as on a lock. Only the wall clock sees it."""
        started = time.perf_counter()
        result = self._function(argument)
        if self.size:
            time.sleep(max(self.size * (time.perf_counter() - started) - _SLEEP_OVERSHOOT, 0))
        return result
