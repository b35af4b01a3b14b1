"""Recording where a side's worker spends its time, or allocates (memray)."""

import select
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from harness.environments.environment import Environment
from harness.explain import stacks
from harness.explain.model import Sampler, Stack
from harness.explain.profilers import pyspy
from harness.explain.profilers.native import PRELOADED
from harness.explain.profilers.profiler import RawStack, Unprofiled
from harness.explain.recording import Attach, ProfiledProgram, empty_folder, no_profile
from harness.own.launch import Launch
from harness.rounds import turns
from harness.rounds.budget import Budget
from harness.rounds.memory import trace_pass
from harness.rounds.team import Fault, Team
from harness.rounds.worker import Worker
from harness.runs.model import IMPORT, METRICS
from harness.system import children
from harness.workloads.workload import Workload

_TURN_SECONDS = 0.25
_INSTANT_SECONDS = 0.01
_MOST_REPEATS = 2**16  # of a call whose results are kept
_STARTING_SECONDS, _EXITING_SECONDS, _WRITING_SECONDS = 10, 1, 30


def sampler(environment: Environment, workload: Workload, metric: str, budget: Budget) -> Sampler:
    # py-spy loses frames of a native adapter's library, and so would miss functions that were inlined.
    if environment.plan.recipe.runs_on_python and not environment.libraries:
        return partial(_sample_adapter, environment, workload, metric, budget)
    profilers = [PRELOADED] if environment.libraries else []
    recorder = ProfiledProgram(partial(_run_worker, environment, workload, metric, budget), profilers)
    folder = str(environment.folder)
    return lambda seconds: [stacks.own(stacks.in_library(raw), folder) for raw in recorder.sample(seconds)]


@contextmanager
def _team(
    environments: Sequence[Environment],
    budget: Budget,
    prefix: Sequence[str] = (),
    variables: Mapping[str, str] = {},
) -> Iterator[Team]:
    try:
        with Team(environments, budget, prefix=prefix, variables=variables) as team:
            yield team
    except Fault as fault:
        raise no_profile(
            next(iter(fault.outcomes.values())).detail, "It failed under the profiler."
        ) from None


def _work(team: Team, workload: Workload, metric: str, seconds: float, begin: Callable[[], None]) -> None:
    """Whole passes for about `seconds`. A cold case, or one that keeps its results, gets one a process."""
    if metric == IMPORT:
        begin()
        team.greet()
        return
    team.prepare(workload)
    keeps = workload.definition.operation in ("load", "train")
    if keeps or workload.definition.cache == "cold":
        begin()
        team.ask_all(turns.run_request(0, workload.count))
        if not keeps or team.elapsed > _INSTANT_SECONDS:
            return
        seconds = 0  # one call would fall between two samples, and many would fill the memory
    else:
        team.outputs()  # warms up, outside the samples that are kept
        begin()
    deadline, repeat = time.monotonic() + max(seconds, _TURN_SECONDS), 1
    while time.monotonic() < deadline and not (keeps and repeat > _MOST_REPEATS):
        team.ask_all(turns.run_request(0, workload.count, repeat))
        repeat *= 2 if team.elapsed < _TURN_SECONDS / 2 else 1


def _sample_adapter(
    environment: Environment, workload: Workload, metric: str, budget: Budget, seconds: float
) -> list[Stack]:
    samples: list[RawStack] = []
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        with empty_folder() as folder, _team([environment], budget, prefix=pyspy.prefix(folder)) as team:
            _await_py_spy(team.workers[0])
            _work(team, workload, metric, left, lambda: None)
            _finish(team.workers[0], _EXITING_SECONDS)
            samples += [sample.stack for sample in pyspy.read(folder)]
    request = "hello" if metric == IMPORT else "run"
    concurrent = workload.definition.operation == "concurrent"
    return stacks.timed_stacks(samples, str(environment.folder), request, concurrent)


def _await_py_spy(worker: Worker) -> None:
    """The worker is ready first, and short work would be over before the first sample."""
    output, log = worker.process.stdout, b""
    assert output is not None
    while pyspy.READY not in log:
        if not (select.select([output], [], [], _STARTING_SECONDS)[0] and (chunk := output.read(1 << 16))):
            raise no_profile(children.readable(log), "py-spy did not start.")
        log += chunk


def _finish(worker: Worker, patience: float) -> None:
    """A profiler writes its file when the worker exits, or when it is interrupted."""
    worker.hang_up()
    with suppress(subprocess.TimeoutExpired):
        worker.process.wait(patience)
    worker.process.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        worker.process.wait(_WRITING_SECONDS)


def _run_worker(
    environment: Environment,
    workload: Workload,
    metric: str,
    budget: Budget,
    attach: Attach,
    seconds: float,
    begin: Callable[[], None],
) -> tuple[str, float]:
    usual = environment.variables()
    launch = attach(Launch([], environment.directory, usual))
    changed = dict(launch.variables.items() - usual.items())
    with _team([environment], budget, prefix=launch.words, variables=changed) as team:
        # A worker may load the engine's code before it is greeted.
        _work(team, workload, metric, seconds, (lambda: None) if metric == IMPORT else begin)
        ended = time.time()
        _finish(team.workers[0], _WRITING_SECONDS)
        return team.workers[0].failure("").detail, ended


def trace_memory(
    environments: Sequence[Environment], workload: Workload, metric: str, budget: Budget
) -> list[dict[Stack, float]]:
    """One pass on each side, as when memory is counted."""
    if not all(environment.plan.recipe.runs_on_python for environment in environments):
        raise Unprofiled("A worker of another language has only its time profiled. Use `harness bisect`.")
    with _team(environments, budget) as team:
        team.prepare(workload)
        replies = trace_pass(team, workload, {"do": "allocations", "metric": metric})
    calls = workload.count if METRICS[metric].per_operation else 1
    costs = []
    for environment, reply in zip(environments, replies, strict=True):
        amounts = Counter[RawStack]()
        for stack, amount in reply["stacks"]:
            amounts[tuple(map(tuple, stack))] += amount
        own = stacks.allocating_stacks(amounts, str(environment.folder))
        costs.append({stack: amount / calls for stack, amount in own.items()})
    return costs
