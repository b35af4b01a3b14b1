"""A process that wakes every 0.3 ms, so that the kernel keeps swapping two sides that share its core."""

import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from harness.system import children

# One byte starts it, and the next stops it.
_PROGRAM = """
import os, select, sys
orders = [int(sys.argv[1])]
while os.read(orders[0], 1):
    while not select.select(orders, (), (), 0.0003)[0]:
        pass
    os.read(orders[0], 1)
"""


class Metronomes(ExitStack):
    """One for each thread that asks, on that thread's core."""

    def __init__(self) -> None:
        super().__init__()
        self._orders: dict[int, socket.socket] = {}

    @contextmanager
    def ticking(self) -> Iterator[None]:
        thread = threading.get_ident()
        if thread not in self._orders:
            self._orders[thread] = self._start()
        self._toggle(thread)
        try:
            yield
        finally:
            self._toggle(thread)

    def _toggle(self, thread: int) -> None:
        with suppress(OSError):  # without it, rounds only spread more
            self._orders[thread].sendall(b".")

    def _start(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-I", "-S", "-c", _PROGRAM, str(theirs.fileno())]
            self.callback(children.stop, children.start(command, pass_fds=[theirs.fileno()]))
        return self.enter_context(ours)
