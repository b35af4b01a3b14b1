"""Bursty load on every core, as other jobs put on a shared runner."""

import multiprocessing
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager


def _bursts(parent: int) -> None:
    rng = random.Random()
    memory = bytearray(48_000_000)
    activities = [lambda: time.sleep(0.02)] * 2 + [lambda: sum(range(1000)), memory.copy]
    while os.getppid() == parent:
        activity, end = rng.choice(activities), time.monotonic() + rng.uniform(0.2, 6)
        while time.monotonic() < end:
            activity()


@contextmanager
def neighbours(active: bool) -> Iterator[None]:
    count = (os.cpu_count() or 1) if active else 0
    processes = [
        multiprocessing.Process(target=_bursts, args=(os.getpid(),), daemon=True) for _ in range(count)
    ]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.join()
