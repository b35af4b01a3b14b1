"""Arguments as a library reads them, and its results as the harness compares them."""

from __future__ import annotations

import codecs
import json
import struct
from array import array
from typing import Any

_number = struct.Struct("=I").pack
# The arguments that are too free in form for anything but JSON, by their positions.
_AS_JSON = {"encode_chat": (0,), "encodings": (0, 1), "decoding": (1,), "streaming": (1,)}
_MAPS = ("pretokenize", "added_tokens")


class Encoded:
    """A call's arguments and its reply, which is not parsed until the clock has stopped."""

    __slots__ = ("arguments", "reply")

    def __init__(self, arguments: tuple[Any, ...], reply: bytes) -> None:
        self.arguments = arguments
        self.reply = reply


def pack(method: str, arguments: tuple[Any, ...]) -> bytes:
    if method in _AS_JSON:
        arguments = tuple(json.dumps(a) if at in _AS_JSON[method] else a for at, a in enumerate(arguments))
    elif method == "apply_template":
        # No encoding outlives its call, so the library makes them again as it prepares.
        parts = [part for part in arguments if part is not None]
        arguments = [part.arguments[0] for part in parts], [plain("encode", part) for part in parts]
    return b"".join(map(_packed, arguments))


def _packed(value: Any) -> bytes:
    if isinstance(value, str):
        text = value.encode()
        return b"%b%b\0" % (_number(len(text)), text)
    if isinstance(value, int):
        return _number(value)
    if isinstance(value, Encoded):
        return _packed(plain("encode", value))
    if isinstance(value, dict):
        return _number(len(value)) + b"".join(_packed(key) + _packed(item) for key, item in value.items())
    items = list(value)
    if items and isinstance(items[0], int):
        return _number(len(items)) + array("I", items).tobytes()
    return _number(len(items)) + b"".join(map(_packed, items))


def plain(operation: str, result: Any) -> Any:
    if not isinstance(result, Encoded):
        return result
    if operation in ("decode_stream", "streaming"):
        return _whole_characters(json.loads(result.reply[1:].decode(errors="surrogateescape")))
    value = json.loads(result.reply[1:].decode(errors="replace"))
    return dict(value) if operation in _MAPS else value


def _whole_characters(pieces: list[str | None]) -> list[str | None]:
    """A stream of bytes may end a piece within a character, which then belongs to the piece that ends it."""
    step = codecs.getincrementaldecoder("utf-8")("replace").decode
    whole = [piece and step(piece.encode(errors="surrogateescape")) for piece in pieces]
    return [*whole, rest] if (rest := step(b"", True)) else whole
