"""What happens to encoded text: templates add special tokens, and offsets may lose their spaces."""

from __future__ import annotations

from typing import Final, NamedTuple

from reference_tokenizer import byte_level
from reference_tokenizer.alignment import Span
from reference_tokenizer.unicode.properties import WHITESPACE

_SPACES: Final = WHITESPACE + byte_level.spell(" ")


class Slot(NamedTuple):
    """A part of a template: the sequence "A" or "B", or else some fixed ids."""

    sequence: str
    ids: list[int]
    type_id: int


class Template:
    def __init__(self, single: list[Slot], pair: list[Slot]) -> None:
        if [slot.sequence for slot in single if slot.sequence] != ["A"]:
            raise NotImplementedError("a template for one sequence that does not hold $A exactly once")
        self._single = single
        self._pair = pair

    def apply(self, first: list[int], second: list[int] | None) -> tuple[list[int], list[int]]:
        ids: list[int] = []
        type_ids: list[int] = []
        for sequence, fixed, type_id in self._single if second is None else self._pair:
            part = first if sequence == "A" else second if sequence == "B" and second is not None else fixed
            ids += part
            type_ids += [type_id] * len(part)
        return ids, type_ids


def parse_template(single: str, pair: str, special_ids: dict[str, int]) -> Template:
    """Read templates such as `[CLS]:0 $A:0 [SEP]:0`. A type id that is left out is 0."""
    return Template(
        [_parse_slot(slot, special_ids) for slot in single.split()],
        [_parse_slot(slot, special_ids) for slot in pair.split()],
    )


def _parse_slot(slot: str, special_ids: dict[str, int]) -> Slot:
    name, _, type_id = slot.partition(":")
    if name in ("$A", "$B"):
        return Slot(name[1], [], int(type_id or 0))
    if name not in special_ids:
        raise ValueError(f"{name} in a template is neither $A, $B nor one of its special tokens")
    return Slot("", [special_ids[name]], int(type_id or 0))


class OffsetTrimmer:
    """Takes the spaces at either end of a token out of its span."""

    def __init__(self, keep_prefix_space: bool) -> None:
        self._keep_prefix_space = keep_prefix_space

    def trim(self, token: str, span: Span, is_first: bool) -> Span:
        start, end = span
        leading = len(token) - len(token.lstrip(_SPACES))
        trailing = len(token) - len(token.rstrip(_SPACES))
        if not (self._keep_prefix_space and leading == 1 and (is_first or start == 0)):
            start = min(start + leading, end)
        if trailing <= end:
            end = max(end - trailing, start)
        return start, end


class PostProcessor:
    def __init__(self) -> None:
        self.template = parse_template("$A:0", "$A:0 $B:1", {})
        self.trimmers: list[OffsetTrimmer] = []
