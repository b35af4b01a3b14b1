"""How much memory a worker may hold."""

from contextlib import suppress

import psutil

from harness.rounds.cores import lane_count, memory_size


def memory_limit() -> float:
    """Every lane's pair can reach it at once, and leave the machine a share."""
    return memory_size() / (2 * lane_count() + 1)


def excess_memory(pid: int) -> int:
    """What a process and its descendants hold, if that is over the limit; or else 0."""
    limit, machine = memory_limit(), psutil.virtual_memory()
    held = 0
    # Finding the descendants takes long enough to disturb a timing.
    if machine.total - machine.available > limit:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            for member in (process, *process.children(recursive=True)):
                with suppress(psutil.Error):
                    held += member.memory_info().rss
    return held if held > limit else 0
