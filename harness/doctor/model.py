"""A diagnosis of the machine."""

from msgspec import Struct

CASE_SECONDS = 30  # the time in which a change must be found, to count as resolvable


class Reading(Struct, kw_only=True):
    name: str
    threaded: bool
    rounds: int
    spread: float  # of one round's ratio
    threshold: float
    seconds_to_pass: float
    resolves: float | None  # the smallest slowdown that is found 95 times in 100
    seconds_to_find: float


class Diagnosis(Struct, kw_only=True):
    schema: int = 1
    engine: str
    readings: list[Reading]
    advice: list[str]
