"""Recognises a format from the content, and hands it to its reader."""

import json
import re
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
from harness.readers.endings import stop_message
from harness.readers.limits import TooLarge, check_json
from harness.readers.model import Metric, Results
from harness.readers.recorder import FormatError, Recorder
from harness.readers.text import clean, load_text

_FORMATS = (
    "the output of go test -bench, cargo bench or Google Benchmark, a target/criterion folder, "
    "or JSON from Google Benchmark, pyperf, pytest-benchmark or hyperfine"
)
_DOCUMENT_START = re.compile(r'\n[ \t]*(?=\{\s*")')
_SURROGATE = re.compile(r"\\u[dD]")
_LARGEST = 1e100  # leaves room to square a value


class NoResults(HarnessError):
    """The source is readable, and holds neither a result nor a failure."""


def read_results(path: Path) -> Results:
    """Read a result file, gzipped or not, or a Criterion folder."""
    with _explained(str(path)):
        if not path.is_dir():
            return read_text(load_text(path), str(path))
        criterion.read_tree(path, recorder := Recorder())
        return _checked(recorder.results, f"{path} has no new/benchmark.json")


def read_text(text: str, source: str) -> Results:
    """Read what a tool printed. `source` names it in errors."""
    reason = "is empty" if not text or text.isspace() else "holds no benchmark result"
    if "\0" in text:
        reason += ", and is not text (of archives, only gzip is unpacked)"
    elif '"pre_tokenizer"' in text:
        reason += " (a tokenizer.json goes after --model, with two engines or releases as the sides)"
    with _explained(source):
        _read_any(clean(text), recorder := Recorder())
        return _checked(recorder.results, f"{source} {reason}")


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


def _checked(results: Results, if_empty: str) -> Results:
    if not results.benchmarks and not results.failures:
        raise NoResults(f"{if_empty}. Check that benchmarks ran, and give {_FORMATS}.")
    _drop_unusable(results)
    return results


def _read_any(text: str, recorder: Recorder) -> None:
    if go_events.recognises(text):
        text = clean(go_events.unwrap(text, recorder))
    # Marks only rule a format out: prose can hold any of them, and one CI log can hold several tools.
    for reader in (go, gbench_console, cargo):
        if reader.recognises(text):
            recorder.enter({})
            reader.read(text, recorder)
    if recorder.results.benchmarks and (message := stop_message(text)):
        recorder.doubt(message, {})
    if not recorder.results.benchmarks and ('"benchmarks"' in text or '"results"' in text):
        recorder.enter({})
        _read_documents("\n" + text, recorder)


def _read_documents(text: str, recorder: Recorder) -> None:
    """Read each JSON object that starts a line, so that prose around it and appended runs do no harm."""
    check_json(text)
    end = 0
    while start := _DOCUMENT_START.search(text, end):
        try:
            document, end = json.JSONDecoder(strict=False).raw_decode(text, start.end())
        except RecursionError:
            raise FormatError("its JSON is nested hundreds of levels deep, which no tool's is") from None
        except json.JSONDecodeError as error:
            raise FormatError(
                f"its JSON is cut short or damaged at line {error.lineno - 1} ({error.msg})"
            ) from None
        except ValueError:
            raise FormatError("its JSON holds a number with thousands of digits") from None
        source = text[start.end() : end]
        if _SURROGATE.search(source):
            # Half of a surrogate pair is valid JSON, but can be neither stored nor printed.
            source = json.dumps(document, ensure_ascii=False).encode(errors="replace").decode()
            document = json.loads(source)
        if _first_has(document.get("results"), "command"):
            hyperfine.read(document, recorder)
        elif _first_has(document.get("benchmarks"), "runs"):
            pyperf_json.read(source, recorder)
        elif _first_has(document.get("benchmarks"), "stats"):
            pytest_benchmark.read(document, recorder)
        elif _first_has(document.get("benchmarks"), "name"):
            gbench.read_json(document, recorder)


def _first_has(entries: Any, key: str) -> bool:
    return isinstance(entries, list) and bool(entries) and isinstance(entries[0], dict) and key in entries[0]


def _drop_unusable(results: Results) -> None:
    """Tools print NaN or Inf for a ratio of zeros. Such a metric is left out; such a time is an error."""
    metrics = [metric for benchmark in results.benchmarks for metric in benchmark.metrics.values()]
    if _usable(metrics):
        return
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


def _usable(metrics: list[Metric]) -> bool:
    samples = chain.from_iterable([metric.samples for metric in metrics])
    summaries = [
        (found.center, found.low or 0, found.high or 0) for metric in metrics if (found := metric.summary)
    ]
    return sum(map(abs, chain(samples, *summaries))) < _LARGEST
