"""Recognises a format from the content, and hands it to its reader."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from harness.errors import HarnessError
from harness.readers import (
    cargo,
    criterion,
    gbench,
    gbench_console,
    go,
    go_events,
    hyperfine,
    pyperf_json,
    pytest_benchmark,
)
from harness.readers.documents import documents
from harness.readers.endings import stop_message
from harness.readers.limits import TooLarge
from harness.readers.mistakes import GENERAL_REMEDY, diagnosis
from harness.readers.model import Metric, Results
from harness.readers.quotations import without_quotations
from harness.readers.recorder import FormatError, ResultRecorder
from harness.readers.text import clean, load_text

_DOCUMENT_MARKS = ('"real_time"', '"exit_codes"', '"stddev"', '"runs"')
_LARGEST = 1e100  # leaves room to square a value


class NoResults(HarnessError):
    """The source is readable, and holds neither a result nor a failure."""


def read_results(path: Path) -> Results:
    """Read a result file, gzipped or not, or a Criterion folder."""
    with _explained(str(path)):
        if not path.is_dir():
            return read_text(load_text(path), str(path))
        criterion.read_tree(path, recorder := ResultRecorder())
        if not recorder.results.benchmarks:
            raise NoResults(f"{path} has no new/benchmark.json. {GENERAL_REMEDY}")
        return _without_unusable(recorder.results)


def read_text(text: str, source: str) -> Results:
    """Read what a tool printed. `source` names it in errors."""
    with _explained(source):
        _read_any(cleaned := clean(text), recorder := ResultRecorder())
        if not recorder.results.benchmarks and not recorder.results.failures:
            raise NoResults(f"{source} {diagnosis(cleaned)}")
        return _without_unusable(recorder.results)


@contextmanager
def _explained(source: str) -> Iterator[None]:
    try:
        yield
    except TooLarge as error:
        raise HarnessError(
            f"{source} {error}. Keep only the benchmark output, or record fewer benchmarks a file."
        ) from None
    except (FormatError, msgspec.ValidationError, OverflowError) as error:
        raise HarnessError(
            f"Cannot read {source}: {error}. Give the tool's whole, unedited output, or record it again."
        ) from None


def _read_any(text: str, recorder: ResultRecorder) -> None:
    if go_events.recognises(text):
        text = clean(go_events.unwrap(text, recorder))
    text = without_quotations(text)
    # Marks only rule a format out: prose can hold any of them, and one CI log can hold several tools.
    for reader in (go, gbench_console, cargo):
        if reader.recognises(text):
            recorder.enter({})
            reader.read(text, recorder)
    if recorder.results.benchmarks and (message := stop_message(text)):
        recorder.doubt(message, {})
    if '"benchmarks"' in text or '"results"' in text:
        results = recorder.results
        if not results.benchmarks or any(mark in text for mark in _DOCUMENT_MARKS):
            _read_documents(text, in_json := ResultRecorder())
            # A log may show one run both as a table and as JSON.
            printed = {found.name for found in results.benchmarks}
            results.benchmarks += [found for found in in_json.results.benchmarks if found.name not in printed]
            results.failures += in_json.results.failures
            results.notes += in_json.results.notes


def _read_documents(text: str, recorder: ResultRecorder) -> None:
    for document in documents(text):
        if _first_has(document.get("results"), "command"):
            hyperfine.read(document, recorder)
        elif _first_has(document.get("benchmarks"), "runs"):
            pyperf_json.read(json.dumps(document), recorder)
        elif _first_has(document.get("benchmarks"), "stats"):
            pytest_benchmark.read(document, recorder)
        elif _first_has(document.get("benchmarks"), "name"):
            gbench.read_json(document, recorder)


def _first_has(entries: Any, key: str) -> bool:
    return isinstance(entries, list) and bool(entries) and isinstance(entries[0], dict) and key in entries[0]


def _without_unusable(results: Results) -> Results:
    """Tools print NaN or Inf for a ratio of zeros. Such a metric is left out; such a time is an error."""
    metrics = [metric for benchmark in results.benchmarks for metric in benchmark.metrics.values()]
    if _usable(metrics):
        return results
    dropped = set()
    for benchmark in results.benchmarks:
        for name, metric in list(benchmark.metrics.items()):
            if _usable([metric]):
                continue
            if metric.unit == "second":
                raise FormatError(f"the {name} of {benchmark.name} is not a finite number")
            del benchmark.metrics[name]
            dropped.add(name)
    results.notes.append(f"Left out where a value is not a finite number: {', '.join(sorted(dropped))}.")
    return results


def _usable(metrics: list[Metric]) -> bool:
    samples = chain.from_iterable([metric.samples for metric in metrics])
    summaries = [
        (found.center, found.low or 0, found.high or 0) for metric in metrics if (found := metric.summary)
    ]
    return sum(map(abs, chain(samples, *summaries))) < _LARGEST
