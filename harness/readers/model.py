"""What one result file holds, whichever tool wrote it."""

from collections import Counter

from msgspec import Struct

from harness.runs.model import Direction, State, Summary

Context = dict[str, str]


class Metric(Struct, gc=False):
    """Samples, or a summary where the tool gave no samples; never both."""

    unit: str
    samples: list[float]
    summary: Summary | None = None
    better: Direction = "lower"
    exact: bool = False
    assumed: bool = False  # `better` is a guess
    ceiling: bool = False  # the samples are only upper bounds

    @classmethod
    def empty(cls, unit: str, better: Direction | None) -> "Metric":
        return cls(unit, [], None, better or "lower", False, better is None)

    def values(self) -> list[float]:
        """A summary stands for one sample."""
        return [self.summary.center] if self.summary else self.samples


def comparable(sides: list[Metric]) -> bool:
    """An upper bound stands in for a value if another side is above it. Otherwise it tells nothing."""
    highest = max((min(side.values()) for side in sides if not side.ceiling), default=0.0)
    return all(max(side.samples) < highest for side in sides if side.ceiling)


class Benchmark(Struct, gc=False):
    name: str
    context: Context  # such as Go's `pkg`; a name is unique only within one context
    metrics: dict[str, Metric]
    hash: str = ""  # only a stored run has one


class Failure(Struct):
    """A benchmark that failed or, with no name, a crash that took whatever had not yet run in `context`."""

    name: str
    log: str
    context: Context = {}
    state: State = "failed"  # a stored run also has cases that were unsupported or never reached


class Results(Struct):
    benchmarks: list[Benchmark] = []
    failures: list[Failure] = []
    doubts: list[Failure] = []  # signs of a crash that count only if a result in their context is missing
    finished: bool = False  # every run in the log has Go's closing line
    engine: str = ""  # of a stored run
    notes: list[str] = []

    def sizes(self) -> Counter[str]:
        """How many results each name has."""
        sizes = Counter[str]()
        for found in self.benchmarks:
            sizes[found.name] += max((len(metric.values()) for metric in found.metrics.values()), default=1)
        return sizes
