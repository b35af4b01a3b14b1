"""Progress, on standard error: a bar on a terminal, plain lines in a log."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOG_INTERVAL = 15.0

Advance = Callable[[int, int], None]


def say(message: str) -> None:
    try:
        print(message, file=sys.stderr, flush=True)
    except BrokenPipeError:
        # A reader that has left must not change the exit status, now or when Python flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


@contextmanager
def bar(title: str) -> Iterator[Advance]:
    """Yields a function that takes the number of decided rows, and their total."""
    if not sys.stderr.isatty():
        logged = time.monotonic()

        def log(done: int, total: int) -> None:
            nonlocal logged
            if time.monotonic() - logged > _LOG_INTERVAL:
                logged = time.monotonic()
                say(f"{title}: {done} of {total} decided")

        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), "decided", TimeElapsedColumn())
    # Redrawing competes with the workers, so it is rare.
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2) as progress:
        task = progress.add_task(title, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
