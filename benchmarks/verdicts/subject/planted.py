"""An adapter with a slowdown of known size and shape, as plant.json beside it says.

Both sides run this same code; base's size is zero. Extra work is real: other lines are encoded again.
"""

from __future__ import annotations

import json
import time
from functools import partial
from pathlib import Path
from typing import Any

PLANT = json.loads(Path(__file__).with_name("plant.json").read_text())
_CALL_COST = 8  # an empty call costs about as much as this many characters
_RARE_LENGTH = 41  # about one line in 300
_PERIOD = 250
_SLEEP_OVERSHOOT = 60e-6


class Planted:
    def __init__(self, path: str) -> None:
        self._size, self._shape = PLANT["size"], PLANT["shape"]
        if PLANT["engine"] == "native":
            from tokenizers import Tokenizer

            tokenizer = Tokenizer.from_file(path)
            self._encode: Any = partial(tokenizer.encode, add_special_tokens=False)
            self._encode_batch = partial(tokenizer.encode_batch_fast, add_special_tokens=False)
        else:
            import reference_tokenizer

            self._encode = reference_tokenizer.load(path).encode
        self._seen: list[str] = []
        self._debt = 0.0
        self._calls = self._repaid = 0
        self._cpu = time.thread_time()

    def encode(self, text: str) -> Any:
        self._calls += 1
        if self._calls < 2000:
            self._seen.append(text)
        self._debt += self._size * (len(text) + _CALL_COST)
        if self._debt > 0 and self._due(text):
            self._repay()
        return self._encode(text)

    def _due(self, text: str) -> bool:
        if self._shape == "rare":
            return len(text) == _RARE_LENGTH
        return self._shape == "uniform" or self._calls % _PERIOD == 0

    def _repay(self) -> None:
        if self._shape == "sleep":
            busy = min(time.thread_time() - self._cpu, 0.01)
            time.sleep(max(self._size * busy - _SLEEP_OVERSHOOT, 1e-6))
            self._debt, self._cpu = 0.0, time.thread_time()
        while self._debt > 0:
            self._repaid += 1
            spare = self._seen[self._repaid * 613 % len(self._seen)]
            self._encode(spare)
            self._debt -= len(spare) + _CALL_COST

    def encode_batch(self, texts: list[str]) -> Any:
        """All threads stall after the batch, as on a lock: CPU time does not see it."""
        started = time.perf_counter()
        lengths = list(map(len, self._encode_batch(texts)))  # freeing the encodings is part of the work
        if self._size:
            time.sleep(max(self._size * (time.perf_counter() - started) - _SLEEP_OVERSHOOT, 0))
        return lengths


def load(path: str) -> Planted:
    return Planted(path)


def plain(operation: str, result: Any) -> Any:
    return getattr(result, "ids", result)
