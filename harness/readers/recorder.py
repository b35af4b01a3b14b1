"""Gathers what a reader finds into `Results`."""

from harness.readers.limits import MAX_BENCHMARKS, TooLarge
from harness.readers.model import Benchmark, Context, Failure, Metric, Results
from harness.readers.text import clean
from harness.runs.directions import direction
from harness.runs.model import Summary

LOG_CHARACTERS = 4000


class FormatError(ValueError):
    """A file breaks its format's rules. The message gives the cause; the caller adds the file and remedy."""


class ResultRecorder:
    def __init__(self) -> None:
        self.results = Results()
        self._contexts: dict[frozenset[tuple[str, str]], dict[str, Benchmark]] = {}
        self.enter({})

    def enter(self, context: Context) -> None:
        """Set the context of all that follows."""
        self.context = context
        self._benchmarks = self._contexts.get(frozenset(context.items()), {})

    def benchmark(self, name: str) -> Benchmark:
        benchmark = self._benchmarks.get(name)
        if benchmark is None:
            if not name.isprintable():
                return self.benchmark(_printable(name))
            if len(self.results.benchmarks) == MAX_BENCHMARKS:
                raise TooLarge(MAX_BENCHMARKS, "benchmarks")
            if not self._benchmarks:
                self._contexts[frozenset(self.context.items())] = self._benchmarks
            benchmark = self._benchmarks[name] = Benchmark(name, self.context, {})
            self.results.benchmarks.append(benchmark)
        return benchmark

    def add_samples(self, name: str, metric: str, unit: str, samples: list[float]) -> None:
        found = self.benchmark(name).metrics.setdefault(metric, Metric.empty(unit, direction(metric)))
        found.samples, found.summary = found.values(), None
        found.samples.extend(samples)

    def add_summary(self, name: str, metric: str, unit: str, summary: Summary) -> None:
        """A benchmark that is summarised again ran in another process, so each centre becomes a sample."""
        metrics = self.benchmark(name).metrics
        if metric in metrics:
            self.add_samples(name, metric, unit, [summary.center])
        else:
            metrics[metric] = Metric.empty(unit, direction(metric))
            metrics[metric].summary = summary

    def fail(self, name: str, log: str, context: Context | None = None) -> None:
        scope = self.context if context is None else context
        self.results.failures.append(Failure(_printable(name), log.strip()[:LOG_CHARACTERS], scope))

    def doubt(self, log: str, context: Context) -> None:
        self.results.doubts.append(Failure("", log[:LOG_CHARACTERS], context))


def _printable(name: str) -> str:
    """JSON can carry colour codes and line breaks in a name, which would break a table's row."""
    if name.isprintable():
        return name
    return "".join(character if character.isprintable() else " " for character in clean(name)).strip()
