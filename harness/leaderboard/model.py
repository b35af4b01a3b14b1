"""A leaderboard, with every figure that a renderer shows."""

from typing import Literal

from msgspec import Struct

from harness.runs.model import Difference, Run
from harness.stats.paired import TIMING

_WIDEST_FIRM_MARGIN = 0.5

# In the order of a table's rows. Up to `extra-threads`, they have figures if the case is timed.
Status = Literal[
    "ranked", "checked", "differs", "extra-threads", "failed", "unreached", "unsupported", "absent"
]


class Figure(Struct, frozen=True):
    value: float
    interval: tuple[float, float]
    margin: float  # the interval's upper end, as a share above the value


class Placing(Struct, kw_only=True):
    """One engine on one case."""

    engine: str
    status: Status
    rank: int | None = None
    rounds: int = 0
    time: Figure | None = None  # seconds for one operation
    bytes_per_second: Figure | None = None
    tokens_per_second: Figure | None = None
    one_thread: Figure | None = None  # of a threaded case: CPU seconds for one operation
    scaling: Figure | None = None  # how many times faster all threads are than one
    memory: dict[str, float] = {}
    detail: str = ""
    difference: Difference | None = None  # with the reference engine as base


class Ranking(Struct, kw_only=True):
    name: str
    cache: str
    threads: int
    entries: list[Placing]  # best first

    @property
    def provisional(self) -> bool:
        """Whether a rank rests on too few rounds, or on an interval that says next to nothing."""
        return any(
            entry.rounds < TIMING.min_rounds or entry.time.margin > _WIDEST_FIRM_MARGIN
            for entry in self.entries
            if entry.rank and entry.time
        )


class Leaderboard(Struct, kw_only=True):
    run: Run
    headline: str
    tables: list[Ranking]
    exit_status: int
