"""What one result file holds, whichever tool wrote it."""

from msgspec import Struct

from harness.runs.model import Direction, Summary

Context = dict[str, str]


class Metric(Struct, gc=False):
    """Samples, or a summary where the tool gave no samples; never both."""

    unit: str
    samples: list[float]
    summary: Summary | None = None
    better: Direction = "lower"
    exact: bool = False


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


class Results(Struct):
    benchmarks: list[Benchmark] = []
    failures: list[Failure] = []
    finished: bool = False  # the tool's closing line follows the last result
    notes: list[str] = []
