"""The C interface, which docs/native.md describes. ctypes releases the GIL for each call."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_size_t, c_void_p
from typing import Any, Callable

from . import wire

_SIGNATURES = {
    "call": (c_char_p, c_void_p, c_char_p, c_char_p, c_size_t),
    "prepare": (c_char_p, c_void_p, c_char_p, c_char_p, c_size_t, c_size_t),
    "run": (c_char_p, c_void_p, c_size_t, c_size_t, c_size_t),
    "release": (None, c_void_p),
}


class EngineError(Exception):
    """An error, a panic or an exception in the library."""


def _checked(reply: bytes) -> bytes:
    if reply.startswith(b"="):
        return reply
    raise (NotImplementedError if reply.startswith(b"?") else EngineError)(reply[1:].decode(errors="replace"))


def open_library(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    for name, (result, *parameters) in _SIGNATURES.items():
        function = getattr(library, f"harness_{name}", None)
        if function is None:
            raise ImportError(
                f"The library has no harness_{name}. End the adapter with harness::export!(TYPE) in Rust, "
                "or HARNESS_EXPORT(TYPE) in C++."
            )
        function.restype, function.argtypes = result, parameters
    return library


class Held:
    """A tokenizer or a job, which the library frees when Python does. Address 0 is neither."""

    def __init__(self, library: ctypes.CDLL, address: int = 0, owner: Held | None = None) -> None:
        self.library = library
        self.address = address
        self._owner = owner  # which must outlive it

    def __del__(self) -> None:
        if self.address:
            self.library.harness_release(self.address)


class Method:
    def __init__(self, owner: Held, name: str) -> None:
        self._owner, self._name, self._c_name = owner, name, name.encode()
        self._call = owner.library.harness_call

    def exists(self) -> bool:
        return bool(self._prepare([]).address)

    def __call__(self, *arguments: Any) -> wire.Encoded:
        packed = wire.pack(self._name, arguments)
        reply = self._call(self._owner.address, self._c_name, packed, len(packed))
        return wire.Encoded(arguments, _checked(reply))

    def native_loop(self, calls: list[tuple[Any, ...]]) -> Callable[[int, int, int], object]:
        """A function that makes calls `start` to `stop - 1`, `repeat` times over, within the library."""
        job, run = self._prepare(calls), self._owner.library.harness_run
        return lambda start, stop, repeat: _checked(run(job.address, start, min(stop, len(calls)), repeat))

    def _prepare(self, calls: list[tuple[Any, ...]]) -> Held:
        owner, packed = self._owner, b"".join(wire.pack(self._name, arguments) for arguments in calls)
        reply = owner.library.harness_prepare(owner.address, self._c_name, packed, len(packed), len(calls))
        return Held(owner.library, int(_checked(reply)[1:]), owner)
