"""Other tools' result files, read into a run."""

from harness.readers.formats import NoResults, read_results, read_text
from harness.readers.join import run_from_results
from harness.readers.model import Benchmark, Failure, Metric, Results
from harness.readers.stored import results_from_run

__all__ = [
    "Benchmark",
    "Failure",
    "Metric",
    "NoResults",
    "Results",
    "read_results",
    "read_text",
    "results_from_run",
    "run_from_results",
]
