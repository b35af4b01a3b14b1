"""What a worker's replies must hold. docs/protocol.md describes them."""

import json
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec

from harness.runs.model import Amount
from harness.worker.session import PROTOCOL

Reply = dict[str, Any]


class _Times(TypedDict):
    wall: Annotated[float, msgspec.Meta(gt=0, le=1e18)]
    cpu: Amount
    waited: NotRequired[Amount]
    queued: NotRequired[Amount]


class _Hello(TypedDict):
    protocol: Annotated[int, msgspec.Meta(ge=PROTOCOL, le=PROTOCOL)]
    converts: NotRequired[bool]
    extras: NotRequired[list[str]]
    forks: NotRequired[bool]
    importing: NotRequired[_Times]


class _Forked(TypedDict):
    pid: int


class _Blocked(TypedDict):
    seconds: Amount


class _Converted(TypedDict):
    model: str


class _Prepared(TypedDict, total=False):
    tokens: Amount
    origins: list[str]


class _Outputs(TypedDict):
    outputs: list[Any]
    origins: NotRequired[list[str]]


class _Trained(TypedDict):
    vocabulary: Amount
    tokens: Amount


_Memory = TypedDict(
    "_Memory",
    {
        "allocations": Amount,
        "bytes-allocated": Amount,
        "peak-memory": Amount,
        "retained-memory": Amount,
        "grown": dict[str, float],
        "unseen": str,
    },
    total=False,
)

_SHAPES: dict[str, Any] = {
    "hello": _Hello,
    "convert": _Converted,
    "prepare": _Prepared,
    "run": _Times,
    "outputs": _Outputs,
    "memory": _Memory,
    "fork": _Forked,
    "blocking": _Blocked,
    "holdings": dict[str, float],
}


class BadReply(Exception):
    pass


class BadTime(BadReply):
    pass


def parse(line: bytes, request: str) -> Reply:
    """A refusal, which has `unsupported` or `error`, or else what `request` asks for."""
    try:
        reply = msgspec.convert(json.loads(line), dict[str, Any])
        if reply.keys() & {"unsupported", "error", "ended"} or request not in _SHAPES:
            return reply
        checked: Reply = msgspec.convert(reply, _SHAPES[request])
    except (ValueError, RecursionError) as error:
        # msgspec gives the place of a wrong value in its message alone.
        raise (BadTime if str(error).endswith((".wall`", ".cpu`")) else BadReply)(
            f"The reply to `{request}` is not protocol {PROTOCOL}: {error}. It starts {line[:200]!r}"
        ) from None
    return checked


def check_outputs(outputs: list[Any], items: int, training: bool) -> None:
    """Two sides that both gave too few would pass for equal."""
    if len(outputs) != items:
        raise BadReply(f"The worker gave {len(outputs)} outputs for {items} items.")
    if training:
        try:
            msgspec.convert(outputs, list[_Trained])
        except msgspec.ValidationError as error:
            raise BadReply(f"The output of training is not protocol {PROTOCOL}: {error}.") from None
