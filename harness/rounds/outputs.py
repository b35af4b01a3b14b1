"""Whether two sides gave the same output, and where they first differ."""

import hashlib
import json
import os
from collections.abc import Set
from statistics import fmean
from typing import Any

from harness.phrases import clip
from harness.runs.model import Difference
from harness.workloads.inputs import Workload

TRAINING_TOLERANCE = 0.02
_SHOWN = 200
_INPUT_SHOWN = 3000  # any line of the standard text, whole


def digest(outputs: list[Any]) -> str:
    return hashlib.sha256(json.dumps(outputs, sort_keys=True).encode()).hexdigest()[:16]


def excerpt(item: Any, length: int = _SHOWN) -> str:
    """The start of an input, as text that can be stored."""
    while isinstance(item, list) and item:
        item = item[0]
    return clip(item if isinstance(item, str) else json.dumps(item), length)


def _by_input(workload: Workload, *sides: list[Any]) -> list[list[Any]]:
    """The inputs, and each side's output for each. A batch is taken apart if its outputs can be."""
    columns = [workload.read_items(), *sides]
    if workload.definition.batch and all(_aligned(columns[0], side) for side in sides):
        return [[part for batch in column for part in batch] for column in columns]
    return columns


def differing(workload: Workload, base: list[Any], head: list[Any]) -> set[int]:
    _, base, head = _by_input(workload, base, head)
    return {index for index, (old, new) in enumerate(zip(base, head, strict=True)) if old != new}


def first_difference(
    workload: Workload, base: list[Any], head: list[Any], excused: Set[int] = frozenset()
) -> Difference | None:
    if base == head or not (wrong := differing(workload, base, head) - excused):
        return None
    items, base, head = _by_input(workload, base, head)
    at = min(wrong)
    old, new = _around_difference(base[at], head[at])
    shown = (
        "(loading the model, then encoding one sentence)"
        if items[at] is None
        else excerpt(items[at], _INPUT_SHOWN)
    )
    return Difference(input=shown, base=old, head=new, differing=len(wrong), total=len(items))


def _aligned(batches: list[Any], outputs: list[Any]) -> bool:
    sizes = [len(output) if isinstance(output, list) else None for output in outputs]
    return sizes == [len(batch) for batch in batches]


def _around_difference(*outputs: Any) -> list[str]:
    texts = [json.dumps(output, ensure_ascii=False, sort_keys=True) for output in outputs]
    start = max(0, len(os.path.commonprefix(texts)) - _SHOWN // 4)  # noqa: RUF071 (text, not paths)
    cut = [("…" if start else "") + excerpt(text[start:]) for text in texts]
    return [text.encode(errors="backslashreplace").decode() for text in cut]


def training_difference(base: list[dict[str, int]], head: list[dict[str, int]]) -> Difference | None:
    """Trainers break ties at random, so only a move past the tolerance and base's own spread counts."""
    for measure, words in (("vocabulary", "entries"), ("tokens", "tokens on unseen text")):
        old, new = ([result[measure] for result in results] for results in (base, head))
        if old and abs(fmean(new) - fmean(old)) > max(TRAINING_TOLERANCE * fmean(old), max(old) - min(old)):
            shown = [f"{fmean(values):,.0f} {words}" for values in (old, new)]
            return Difference(input="(the training text)", base=shown[0], head=shown[1], differing=1, total=1)
    return None


def work_of(workload: Workload, outputs: list[Any], tokens: int) -> tuple[float, Any]:
    """What one operation gets through, and its unit."""
    operation = workload.definition.operation
    amount = workload.text_bytes
    if operation == "decode_stream":
        return tokens / workload.count, "token"
    if operation in ("decode", "decode_batch"):
        amount = _text_bytes(outputs)
    return (amount / workload.count, "byte") if amount else (0.0, "")


def _text_bytes(output: Any) -> int:
    if isinstance(output, list):
        return sum(map(_text_bytes, output))
    return len(str(output).encode(errors="replace"))
