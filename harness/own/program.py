"""One side's benchmark program, and what a run of it reported."""

import math
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from harness.errors import HarnessError
from harness.own.launch import Launch
from harness.own.result_files import ResultFiles
from harness.own.tools import Divan, Tool
from harness.readers import Metric, NoResults, Results, read_results, read_text
from harness.readers.recorder import LOG_CHARACTERS
from harness.rounds.budget import Budget, OutOfTime
from harness.system import children
from harness.system.redaction import without_environment

EARLY_EXIT = "The program exited with status 0 before its end."

_OUTPUT_BYTES = 32_000_000
_FLOOD = (
    f"It printed more than {_OUTPUT_BYTES // 10**6} MB, so its first results are lost. "
    "Print less, or write the results to a file and set 'results'."
)


class ProgramRun(Struct):
    found: dict[str, dict[str, Metric]] = {}  # by benchmark, then by metric
    failed: dict[str, str] = {}  # the benchmarks that the tool itself blamed
    flukes: dict[str, str] = {}  # those of them that then passed alone
    failure: str = ""  # the log, if anything went wrong
    log: str = ""
    seconds: float = 0.0
    results: list[Results] = []  # as they were read, one a file


class Program:
    def __init__(self, launch: Launch, tool: Tool, files: ResultFiles | None) -> None:
        self._divan = tool if isinstance(tool, Divan) else None
        self.tool = Tool() if self._divan else tool
        self._launch = launch
        self._files = files

    def run(
        self,
        names: Sequence[str] | None,
        budget: Budget,
        expected: float | None,
        seed: int = 0,
        flags: Sequence[str] = (),
    ) -> ProgramRun:
        """Run the named benchmarks, or all. `expected` is the seconds that this should take."""
        with self._clean_start() as scratch:
            launch = self.tool.shortened(self._launch, scratch)
            if names is not None:
                launch = self.tool.only(launch, names)
            # A frozen stack address or hash seed would be a bias, so both change with the round.
            launch = launch.extended(flags, {"HARNESS_PADDING": "x" * (seed % 4096)})
            launch.variables.setdefault("PYTHONHASHSEED", str(seed))
            started = time.monotonic()
            output, succeeded = _execute(launch, budget, budget.patience(expected))
            log = _log(output)
            reading = ProgramRun(
                failure="" if succeeded else log, log=log, seconds=time.monotonic() - started
            )
            try:
                reading.results = self._read(output, scratch)
                self._take(reading)
            except HarnessError as error:
                reading.failure = reading.failure or without_environment(str(error))
        # A Go package with no benchmarks may leave from TestMain, and so print no closing line.
        if (names or reading.found) and self.tool.closing not in output:
            reading.failure = reading.failure or f"{log}\n{EARLY_EXIT}"
        self.tool = self.tool.recognised(output)
        return reading

    def run_at_length(
        self, name: str, seconds: float, attach: Callable[[Launch], Launch], budget: Budget
    ) -> tuple[str, bool]:
        """One benchmark under a profiler, or briefly for no `seconds`. The log, and whether it succeeded."""
        tool = self._divan or self.tool
        with self._clean_start() as scratch:
            launch = tool.only(tool.shortened(self._launch, scratch), [name])
            if seconds and tool.selects:
                launch = tool.lengthened(launch, math.ceil(seconds))
            output, succeeded = _execute(attach(launch), budget, math.inf)
        return _log(output), succeeded

    def steadying(self, name: str, operation: float, run: float) -> list[str]:
        return self.tool.steadying(self._launch, name, operation, run)

    def runs_alone(self) -> bool:
        """Whether `run_at_length` leaves out the other benchmarks."""
        return (self._divan or self.tool).selects

    @contextmanager
    def _clean_start(self) -> Iterator[Path]:
        with ExitStack() as stack:
            if self._files:
                stack.enter_context(self._files.locked())
                self._files.clear()
            yield Path(stack.enter_context(tempfile.TemporaryDirectory(dir=children.scratch())))

    def listed(self, budget: Budget) -> list[str]:
        """Empty if the tool cannot tell."""
        if listing := self.tool.listing(self._launch):
            output, succeeded = _execute(listing, budget, budget.patience(0))
            return self.tool.listed(output) if succeeded else []
        return []

    def narrowed(self, names: Sequence[str]) -> "Program":
        """The same program, as if it had only these benchmarks."""
        return Program(self.tool.only(self._launch, names), self.tool, self._files)

    def _read(self, output: str, scratch: Path) -> list[Results]:
        if self._files:
            sources: list[Path | None] = [*self._files.found()]
        elif self.tool.writes:
            sources = [*scratch.glob(self.tool.writes)]
        elif len(output.encode()) > _OUTPUT_BYTES:
            raise HarnessError(_FLOOD)
        else:
            sources = [None]
        results = []
        for path in sources:
            with suppress(NoResults):
                results.append(read_results(path) if path else read_text(f"{output}\n", "the output"))
        return results

    def _take(self, reading: ProgramRun) -> None:
        benchmarks = [benchmark for part in reading.results for benchmark in part.benchmarks]
        scopes = [found.context.get("pkg") or found.context.get("target", "") for found in benchmarks]
        from_go = any("goos" in found.context for found in benchmarks)
        names = self.tool.case_names(self._launch, [found.name for found in benchmarks], from_go)
        counts = Counter(name for name, _ in set(zip(names, scopes, strict=True)))
        for name, scope, benchmark in zip(names, scopes, benchmarks, strict=True):
            reading.found[f"{name} [{scope}]" if counts[name] > 1 else name] = benchmark.metrics
        for failure in (failure for part in reading.results for failure in part.failures):
            log = without_environment(failure.log)
            # A program that exits cleanly may still print a panic that it caught, which names no benchmark.
            if failure.name:
                (name,) = self.tool.case_names(self._launch, [failure.name], from_go)
                reading.failed[name] = log
            if failure.name or type(self.tool) is Tool:
                reading.failure = reading.failure or log


def _log(output: str) -> str:
    return without_environment(output[-2 * LOG_CHARACTERS :])[-LOG_CHARACTERS:]


def _execute(launch: Launch, budget: Budget, patience: float) -> tuple[str, bool]:
    """The output, and whether the program succeeded."""
    budget.check()
    timeout = min(patience, budget.left())
    try:
        output = children.run(
            launch.words, cwd=launch.folder, env=launch.variables, timeout=timeout, keep=2 * _OUTPUT_BYTES
        )
    except children.CommandFailed as error:
        if isinstance(error, children.CommandTimedOut) and timeout < patience:
            raise OutOfTime from None
        return str(error), False
    return output, True
