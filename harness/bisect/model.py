"""What a bisect found: all that its renderers show."""

from typing import Literal

from msgspec import Struct

from harness.comparison.model import Row

Outcome = Literal["found", "range", "gradual", "unconfirmed", "out-of-time", "no-difference"]


class Candidate(Struct, frozen=True):
    id: str  # a full commit hash, or a version
    label: str
    subject: str = ""


class BisectProbe(Struct, kw_only=True):
    """One comparison on the way."""

    base: str
    head: str
    ratio: float | None = None
    interval: tuple[float, float] | None = None
    rounds: int = 0
    share: float | None = None  # of the change between the ends; None if head was skipped
    reason: str = ""  # why it was skipped, or needed no measuring


class OtherSymptom(Struct):
    """A further finding between the ends, which the search did not follow."""

    row: Row
    commands: list[str]


class Bisection(Struct, kw_only=True):
    schema: int = 1
    outcome: Outcome
    headline: str
    first_bad: str | None = None
    last_good: str | None = None
    candidates: list[Candidate] = []  # those that may hold the change
    ends: Row | None = None  # the symptom, from GOOD to BAD
    confirmation: Row | None = None  # from `last_good` to the last candidate
    probes: list[BisectProbe] = []
    notes: list[str] = []
    commands: dict[str, str] = {}
    others: list[OtherSymptom] = []

    @property
    def exit_status(self) -> int:
        return 0 if self.outcome == "found" else 2
