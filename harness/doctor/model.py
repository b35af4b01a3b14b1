"""A diagnosis of the machine."""

from typing import Literal

from msgspec import Struct

from harness.stats.paired import MARGIN

CASE_SECONDS = 30  # the time in which a change must be found, to count as resolvable

Kind = Literal["calm", "busy", "rough"]


class Host(Struct, kw_only=True):
    kind: Kind
    cores: int  # that it may use at once
    pairs: int  # that run at once
    pinned: bool
    cpu_quota: float | None  # in cores
    memory: float  # bytes, within any container's limit


class CaseNoise(Struct, kw_only=True):
    name: str
    threaded: bool
    rounds: int
    spread: float  # of one round's ratio
    threshold: float
    rounds_to_pass: float
    seconds_to_pass: float
    resolves: float | None  # the smallest slowdown that is found 95 times in 100
    seconds_to_find: float

    @property
    def noisy(self) -> bool:
        """Whether it falls short of the slowdown that a verdict promises to find."""
        return self.resolves is None or self.resolves > MARGIN * self.threshold * 1.001


class Diagnosis(Struct, kw_only=True):
    schema: int = 1
    engine: str
    host: Host
    comparison_seconds: float  # an estimate, for identical code on the selected cases
    readings: list[CaseNoise]
    advice: list[str]
