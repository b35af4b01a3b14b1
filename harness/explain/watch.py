"""Watching the programs that run meanwhile: which one does the work, and how often all of them wait."""

import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

_PERIOD = 0.02
_LOOKS_A_SEARCH = 5  # finding processes costs more than looking at them
_NOTICEABLE = 0.15


class ProcessWatch:
    def __init__(self) -> None:
        self._earlier = set(psutil.Process().children(recursive=True))
        self._seconds: dict[tuple[int, str], float] = {}
        self._waiting: list[bool] = []
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def restart(self) -> None:
        """Waiting so far was not the work's."""
        self._waiting.clear()

    def busiest(self) -> Path | None:
        totals = Counter[str]()
        for (_, program), seconds in self._seconds.items():
            totals[program] += round(seconds * 1000)
        return Path(totals.most_common(1)[0][0]) if totals else None

    def waiting(self) -> float:
        """The share of the time in which no thread wanted a core, if it is more than a start-up's."""
        share = sum(self._waiting) / (len(self._waiting) + 1)
        return share if share > _NOTICEABLE else 0.0

    def _watch(self) -> None:
        processes: set[psutil.Process] = set()
        looks = 0
        while not self._ended.wait(_PERIOD):
            running = any([self._look(process) for process in processes])  # noqa: C419
            if not running or looks % _LOOKS_A_SEARCH == 0:
                known, processes = processes, set(psutil.Process().children(recursive=True)) - self._earlier
                running |= processes != known
            self._waiting.append(not running)
            looks += 1

    def _look(self, process: psutil.Process) -> bool:
        """Whether it is running."""
        with suppress(psutil.Error, OSError):
            self._seconds[process.pid, process.exe()] = sum(process.cpu_times()[:2])
            threads = (
                [psutil.Process(thread.id) for thread in process.threads()] if psutil.LINUX else [process]
            )
            return any(thread.status() == psutil.STATUS_RUNNING for thread in threads)
        return False
