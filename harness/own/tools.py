"""Each benchmark tool's own way to shorten a run, and to run only some benchmarks."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from msgspec import structs

from harness.own.cores import usable_cores
from harness.own.launch import Launch
from harness.readers.failures import PROCESSOR_SUFFIX
from harness.readers.model import Metric

# Two short runs that follow each other meet the same noise. Two long ones do not.
GO_BENCHTIME = "10ms"
PYTEST_FLAGS = ("--benchmark-max-time=0.05", "--benchmark-min-rounds=3")
_LEAST_REPETITIONS, _MOST_REPETITIONS = 10, 25
_GOOGLE_SECONDS = "0.02"
_GOOGLE_OUTPUT = re.compile(r'^Benchmark +Time +CPU +Iterations|^Run on \(\d+ X |"cpu_time":', re.M)
_GOOGLE_WANTS_UNIT = "--benchmark_min_time should have a suffix"

_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")
_NOTHING = "^$"
# Criterion refuses a flag that comes twice, in any spelling, and --quick is a length of its own.
_CRITERION_RIVALS = {"--noplot": ["-n"]} | {
    flag: ["--quick"] for flag in ("--sample-size", "--warm-up-time", "--measurement-time")
}


def _criterion_flags(version: tuple[int, ...], may_stop_early: bool) -> list[str]:
    # Before 0.5, times are whole seconds, and only 0.4 can stop early.
    if version == (0, 4) and may_stop_early:
        return ["--quick", "--measurement-time=1", "--noplot"]
    warm_up, measurement = ("0.005", "0.02") if version >= (0, 5) else ("1", "1")
    timing = [f"--warm-up-time={warm_up}", f"--measurement-time={measurement}"]
    return [*timing, "--sample-size=10", "--nresamples=1001", "--noplot"]


def _literal(name: str) -> str:
    # re.escape also escapes characters that Go's, Rust's and POSIX's patterns refuse to see escaped.
    return _SPECIAL.sub(r"\\\g<0>", name)


def _any_of(names: Sequence[str]) -> str:
    return f"^({'|'.join(map(_literal, names))})$" if names else _NOTHING


class Tool:
    """A command of which nothing is known, and which therefore runs whole."""

    selects = False
    closing = ""  # what it prints at the end of every run
    writes = ""  # the file, in the run's scratch folder, that takes the place of its output
    _min_time = _GOOGLE_SECONDS

    def shortened(self, launch: Launch, scratch: Path) -> Launch:
        # Unless `tool` names it, Google Benchmark shows only in its output: too late for the first run.
        return structs.replace(launch, variables={"BENCHMARK_MIN_TIME": self._min_time} | launch.variables)

    def lengthened(self, launch: Launch, seconds: int) -> Launch:
        """A shortened launch, made long enough to profile. Some tools then report nothing."""
        length = self._min_time.replace(_GOOGLE_SECONDS, str(seconds))
        return launch.extended(variables={"BENCHMARK_MIN_TIME": length})

    def value_of(self, metric: Metric) -> float:
        """A process is one sample, however often it repeated the benchmark."""
        return median(metric.values())

    def recognised(self, output: str) -> "Tool":
        """The tool for later runs, now that one has shown what it is."""
        if type(self) in (Tool, GoogleBenchmark) and _GOOGLE_WANTS_UNIT in output:
            return GoogleBenchmark(wants_unit=True)
        return GoogleBenchmark() if type(self) is Tool and _GOOGLE_OUTPUT.search(output) else self

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        return launch

    def steadying(self, launch: Launch, name: str, operation: float, run: float) -> list[str]:
        """Flags that get more from a `run` of so many seconds, if nearly all of it sets the benchmark up."""
        return []

    def listing(self, launch: Launch) -> Launch | None:
        """A launch that prints the names, and runs nothing."""
        return None

    def listed(self, output: str) -> list[str]:
        return re.findall(r"^(.+): bench(?:mark)?$", output, re.M)

    def case_names(self, launch: Launch, printed: list[str], from_go: bool) -> list[str]:
        """Without Go's number of processors, so that a case has one name on any number of cores."""
        suffix = f"-{launch.variables.get('GOMAXPROCS') or usable_cores()}"
        if from_go and suffix != "-1" and all(name.endswith(suffix) for name in printed):
            return [name.removesuffix(suffix) for name in printed]
        return printed


class GoTest(Tool):
    selects = True
    closing = "PASS"

    def shortened(self, launch: Launch, scratch: Path) -> Launch:
        launch = launch.with_defaults([f"-test.benchtime={GO_BENCHTIME}"])
        return launch.with_defaults(["-test.count=3"]) if self._brief_seconds(launch) else launch

    def _brief_seconds(self, launch: Launch) -> float:
        """The length of a repetition, or 0 if the project asks for long ones."""
        words = " ".join(launch.with_defaults([f"-test.benchtime={GO_BENCHTIME}"]).words)
        brief = re.search(r"-test\.benchtime[= ](\d\d?)ms", words)
        return int(brief[1]) / 1000 if brief else 0.0

    def steadying(self, launch: Launch, name: str, operation: float, run: float) -> list[str]:
        length = self._brief_seconds(launch)
        repetitions = min(int(run / (3 * max(length, operation))), _MOST_REPETITIONS)
        # Go repeats a sub-benchmark without running its parent again.
        if (
            not length
            or "/" not in name
            or launch.mentions("-test.count")
            or repetitions < _LEAST_REPETITIONS
        ):
            return []
        # Both sides get one b.N, which many a benchmark uses as the size of its input.
        return [f"-test.benchtime={max(1, round(length / operation))}x", f"-test.count={repetitions}"]

    def lengthened(self, launch: Launch, seconds: int) -> Launch:
        return launch.extended([f"-test.benchtime={seconds}s", "-test.count=1"])

    def value_of(self, metric: Metric) -> float:
        """The first repetition warms up: whether it pays for growing the heap is a toss-up worth 15%."""
        values = metric.values()
        return median(values[1:] or values)

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        if self._sets_processors(launch):
            names = [*names, *(PROCESSOR_SUFFIX.sub("", name) for name in names)]
        # Go matches each level of a name against a pattern of its own.
        levels = (f"Benchmark{name}".split("/") for name in names)
        pattern = "|".join("/".join(f"^{_literal(level)}$" for level in name) for name in levels)
        return launch.extended([f"-test.run={_NOTHING}", f"-test.bench={pattern or _NOTHING}"])

    def listing(self, launch: Launch) -> Launch | None:
        chosen = re.findall(r"-test\.bench[= ]['\"]?([^\s'\"]+)", " ".join(launch.words))
        # Go lists only outermost names, which a pattern with levels does not match.
        return launch.extended([f"-test.list={chosen[-1]}"]) if chosen and "/" not in chosen[-1] else None

    def listed(self, output: str) -> list[str]:
        return re.findall(r"^Benchmark(\w+)$", output, re.M)

    def case_names(self, launch: Launch, printed: list[str], from_go: bool) -> list[str]:
        single = (launch.variables.get("GOMAXPROCS") or str(usable_cores())) == "1"
        if single or self._sets_processors(launch):
            return printed
        # In a container, Go may count fewer processors than the system shows.
        return [PROCESSOR_SUFFIX.sub("", name) for name in printed]

    def _sets_processors(self, launch: Launch) -> bool:
        return bool(re.search(r"-test\.cpu\b|GOMAXPROCS=", " ".join(launch.words)))


class Libtest(Tool):
    selects = True
    closing = "test result: "
    _VALUED = re.compile(r"--(skip|color|format|logfile|test-threads|shuffle-seed)|-Z")

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        return self._unfiltered(launch).extended(["--exact", *(names or [_NOTHING])])

    def listing(self, launch: Launch) -> Launch | None:
        return launch.extended(["--list"])

    def _unfiltered(self, launch: Launch) -> Launch:
        program, *given = launch.words
        options = [
            word
            for before, word in zip(launch.words, given, strict=False)
            if (word.startswith("-") and word != "--exact") or self._VALUED.fullmatch(before)
        ]
        return structs.replace(launch, words=[program, *options])


class Criterion(Libtest):
    closing = ""
    _VALUED = re.compile(
        r"-[nv]*[bcs]"
        r"|--(?!discard)[\w-]*(baseline|lenient|colou?r|time|size|samples|level|threshold|format|backend)"
    )

    def __init__(self, version: tuple[int, ...], keeps_results: bool) -> None:
        self._version = version
        self._keeps_results = keeps_results

    def shortened(self, launch: Launch, scratch: Path) -> Launch:
        # --quick is refused beside a sample size, and leaves the names out of libtest's format.
        flags = _criterion_flags(self._version, not launch.mentions("--sample-size", "--output-format"))
        launch = launch.with_defaults(flags, _CRITERION_RIVALS)
        # An empty home spares it a call to Cargo, and a comparison with its own last run.
        return launch if self._keeps_results else launch.extended(variables={"CRITERION_HOME": str(scratch)})

    def lengthened(self, launch: Launch, seconds: int) -> Launch:
        return launch.with_defaults([f"--profile-time={seconds}"])

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        return self._unfiltered(launch).extended([_any_of(names)])


class Divan(Libtest):
    """Only for profiling. Its rounds run whole, which takes little longer than starting it."""

    _VALUED = re.compile(r"--(skip|color|format|timer|sortr?|threads|[\w-]+-(count|size|time|format))")

    def lengthened(self, launch: Launch, seconds: int) -> Launch:
        # It counts the time in which it calibrates its clock.
        return launch.extended(variables={"DIVAN_MIN_TIME": str(seconds + 2)})

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        # A name's last level may be a number of threads, which a filter cannot choose.
        paths = [re.sub(r"/t=\d+$", "", name).split("/") for name in names]
        patterns = ["(::|/)".join(map(_literal, path)) for path in paths]
        return self._unfiltered(launch).extended([f"^({'|'.join(patterns)})$"])


class GoogleBenchmark(Tool):
    selects = True

    def __init__(self, wants_unit: bool = False) -> None:
        # Releases before 1.8 ignore a time that has a unit, and later ones warn of one that has none.
        self._min_time = _GOOGLE_SECONDS + "s" * wants_unit

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        # The variable also reaches a program that a script starts, but a flag would override it.
        if launch.mentions("--benchmark_filter"):
            return launch.extended([f"--benchmark_filter={_any_of(names)}"])
        return launch.extended(variables={"BENCHMARK_FILTER": _any_of(names)})

    def listing(self, launch: Launch) -> Launch | None:
        return launch.extended(variables={"BENCHMARK_LIST_TESTS": "true"})

    def listed(self, output: str) -> list[str]:
        return output.splitlines()


class Pytest(Tool):
    selects = True
    writes = "benchmarks.json"

    def shortened(self, launch: Launch, scratch: Path) -> Launch:
        settings = {"HARNESS_FLAGS": " ".join(PYTEST_FLAGS), "HARNESS_RESULTS": str(scratch / self.writes)}
        plugin = Path(__file__).with_name("pytest_plugin")
        launch = launch.extended(variables=settings)
        launch = launch.with_prefix("PYTHONPATH", str(plugin), os.pathsep)
        return launch.with_prefix("PYTEST_PLUGINS", "harness_pytest", ",")

    def lengthened(self, launch: Launch, seconds: int) -> Launch:
        return launch.extended(variables={"HARNESS_FLAGS": f"--benchmark-max-time={seconds}"})

    def only(self, launch: Launch, names: Sequence[str]) -> Launch:
        return launch.extended(variables={"HARNESS_BENCHMARKS": json.dumps(list(names))})
