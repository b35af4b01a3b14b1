"""What a run holds, whether the harness measured it or read it from another tool's file.

Every per-side list is in the order of `Run.sides`; the first side is the base.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1

TIME = "time"
CPU = "cpu"
IMPORT = "import"
P99 = "p99"
BLOCKING_TIME = "blocking"
GROWTH = "growth"
LONG_INPUT = "long-input"
PEAK_MEMORY = "peak-memory"
RETAINED_MEMORY = "retained-memory"
BYTES_ALLOCATED = "bytes-allocated"
ALLOCATIONS = "allocations"
LEAKED_MEMORY = "leaked-memory"
LEAKED_DESCRIPTORS = "leaked-descriptors"
LEAKED_THREADS = "leaked-threads"
OUTPUT = "output"
TOKENS = "tokens"

THRESHOLD = 0.02
WIDE_THRESHOLD = 0.10  # for memory, and for wall time on all cores
ALARMING = 0.25  # a row that reads so much worse never passes undecided
MEMORY_FLOOR = 1e6


class Quantity(Struct, frozen=True):
    """What one of the harness's own metrics is. Less is better in all of them."""

    unit: str
    least_threshold: float = 0.0
    floor: float = 0.0  # a smaller move is never a change, however large its ratio
    per_operation: bool = True  # or else of a whole pass
    coarse: bool = False  # its threshold is so far above the noise that one round can clear it


METRICS = {
    TIME: Quantity("second"),
    CPU: Quantity("second"),
    IMPORT: Quantity("second", WIDE_THRESHOLD, floor=0.002),
    P99: Quantity("second", WIDE_THRESHOLD),
    # Python itself lets a thread wait for 5 ms.
    BLOCKING_TIME: Quantity("second", 1.0, floor=0.012, coarse=True),
    GROWTH: Quantity("ratio", 1.0, coarse=True),
    LONG_INPUT: Quantity("second", 0.4, coarse=True),
    PEAK_MEMORY: Quantity("byte", WIDE_THRESHOLD, MEMORY_FLOOR, per_operation=False),
    RETAINED_MEMORY: Quantity("byte", WIDE_THRESHOLD, MEMORY_FLOOR, per_operation=False),
    BYTES_ALLOCATED: Quantity("byte", WIDE_THRESHOLD, floor=1.0),
    ALLOCATIONS: Quantity("count", WIDE_THRESHOLD, floor=0.05),
    LEAKED_MEMORY: Quantity("byte", WIDE_THRESHOLD),
    LEAKED_DESCRIPTORS: Quantity("count", WIDE_THRESHOLD),
    LEAKED_THREADS: Quantity("count", WIDE_THRESHOLD),
}
TIMING_METRICS = (TIME, CPU)
MEMORY_METRICS = (PEAK_MEMORY, RETAINED_MEMORY, BYTES_ALLOCATED, ALLOCATIONS)
LEAK_METRICS = (LEAKED_MEMORY, LEAKED_DESCRIPTORS, LEAKED_THREADS)
MEMORY_UNITS = {metric: METRICS[metric].unit for metric in (*MEMORY_METRICS, *LEAK_METRICS)}
COARSE_METRICS = tuple(metric for metric, quantity in METRICS.items() if quantity.coarse)
ALL_METRICS = (*METRICS, OUTPUT)
# What `--only` chooses from.
ASPECTS = {
    "time": (*TIMING_METRICS, IMPORT, P99, *COARSE_METRICS),
    "memory": tuple(MEMORY_UNITS),
    "output": (OUTPUT,),
}

State = Literal["ok", "failed", "unsupported", "absent", "unreached"]
Direction = Literal["lower", "higher"]
Amount = Annotated[float, Meta(ge=0, le=1e18)]  # checked when it is read; never NaN


class Side(Struct, kw_only=True):
    label: str  # as the user typed it
    kind: Literal["revision", "worktree", "package", "engine", "file"]
    engine: str = ""
    commit: str = ""
    subject: str = ""
    python: str = ""  # empty for a worker of its own
    packages: dict[str, str] = {}
    changes: list[str] = []  # each KEY=VALUE of --base or --head
    model: str = ""  # of the suite `custom`, if it is not base's


class Outcome(Struct, frozen=True):
    """How a case went on one side. `detail` is the traceback, build log or reason."""

    state: State = "ok"
    detail: str = ""
    bad_clock: bool = False  # it failed by reporting a time that cannot be true

    @property
    def broke(self) -> bool:
        return self.state in ("failed", "unreached")


class Summary(Struct, frozen=True):
    """All that a file without samples says. The bounds are None where it gives no spread."""

    center: float
    low: float | None = None
    high: float | None = None
    count: int | None = None


class Series(Struct, kw_only=True):
    """One metric of one case. In a paired run, the values at one index come from one round."""

    metric: str
    unit: str  # "second", "byte", "count", or another tool's own unit
    values: list[list[float]]
    summaries: list[Summary | None] = []  # empty, or one a side
    better: Direction = "lower"
    assumed: bool = False  # nothing says which way is better, so it counts as a cost that cannot improve
    exact: bool = False  # Go's `assume=exact`
    threshold: Amount = THRESHOLD
    grows: bool = False  # with every pass, so that no amount is too small to count
    problem: str = ""  # why there are no values, if it was not the budget


class Difference(Struct, frozen=True, kw_only=True):
    """An input on which the sides disagree, and what each gave, cut to the place that differs."""

    input: str  # shrunk, as far as the sides still disagree
    base: str
    head: str
    differing: int
    total: int
    field: str = ""
    position: int | None = None  # of the first token or character that differs
    tokens: tuple[tuple[str, ...], ...] = ()  # for ids: each side's tokens around that position
    call: str = ""  # and its settings, where the case's name does not say
    texts: tuple[str, ...] = ()  # of an input that is several, such as a pair
    original: str = ""  # the input before it was shrunk
    corpus: str = ""
    line: int | None = None  # in the corpus, from 1
    crash: bool = False  # head raised an error on a text that base takes
    others: "tuple[Difference, ...]" = ()  # one for each further field that differs


class Stretch(Struct, kw_only=True):
    """A part of a case's input, and the seconds that each side spent on it over all rounds."""

    start: int
    stop: int
    excerpt: str
    seconds: list[Amount]


class Check(Struct, kw_only=True):
    """What a leaderboard checks of one engine on one case."""

    difference: Difference | None = None  # with the reference engine as base
    cores: float = 0.0  # the most that it kept busy when it was allowed one thread


class Case(Struct, kw_only=True):
    name: str
    outcomes: list[Outcome]
    series: list[Series] = []
    hash: str = ""  # of the definition and data; empty for another tool's benchmarks
    context: dict[str, str] = {}  # what tells same-named benchmarks apart, such as Go's `pkg`
    title: str = ""  # the tool's own name, where `name` had to be qualified to be unique
    cache: Literal["warm", "cold", ""] = ""
    threaded: bool = False
    work: Amount = 0.0  # per operation, for throughput
    work_unit: Literal["byte", "token", ""] = ""
    metric: str = TIME  # the one that it is there for
    digests: list[str] = []
    compared: int = 0  # inputs on which both sides gave an output
    token_counts: list[float] = []  # for each text, where the sides have different models
    lost_metrics: list[str] = []  # that base reports, and head no longer does
    unseen: dict[str, str] = {}  # why a side cannot count a metric
    unchecked: bool = False  # its outputs were to be compared, and the budget ended first
    difference: Difference | None = None
    stretches: list[Stretch] = []
    tokens: Amount = 0.0  # per operation, as the reference engine counts them
    checks: list[Check] = []  # in a leaderboard, one a side

    @property
    def tools_name(self) -> str:
        """As another tool's table shows it. Cases of ours that differ in their hash must stay apart."""
        return self.title if self.title and not self.hash else self.name


class Shard(Struct, frozen=True):
    index: int  # from 1
    count: int
    plan: str  # a hash of every shard's cases, so that shards of different runs never merge


class Run(Struct, kw_only=True):
    format: int = FORMAT
    paired: bool  # False: the sides were recorded separately
    leaderboard: bool = False  # the sides are engines to rank, and none is the base
    threads: int = 0  # what a leaderboard's threaded cases were allowed
    sides: list[Side]
    cases: list[Case]
    created: str = ""  # ISO 8601, UTC
    seconds: float = 0.0  # spent measuring, without builds and downloads
    machine: dict[str, str] = {}
    notes: list[str] = []
    only: list[str] = []  # the keys of ASPECTS that were measured, if not all were
    planned_rows: int = 0  # over all shards: the false-alarm rate is shared among them
    shard: Shard | None = None
    accepted: list[str] = []  # globs of cases whose change is intended
    options: list[str] = []  # the command-line words, besides sides and filters, that repeat a case
