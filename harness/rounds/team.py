"""Fresh workers, one a side, that are given the same requests."""

import json
import random
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from harness.environments.environment import Environment
from harness.rounds.budget import Budget
from harness.rounds.replies import BadReply, Reply, check_outputs
from harness.rounds.worker import Worker, collect
from harness.runs.model import Outcome
from harness.system import cache
from harness.workloads.inputs import Workload
from harness.workloads.models import model_hash


def fresh_seed() -> int:
    """For hashes and memory layout. All are equally long, because the environment's size moves the stack."""
    return random.randrange(10**8, 10**9)


class Fault(Exception):
    """A request went wrong. `outcomes` has the sides at fault, by their position."""

    def __init__(self, outcomes: dict[int, Outcome]) -> None:
        self.outcomes = outcomes


class Team:
    """Usually a pair. Workers inherit the calling thread's core."""

    _workload: Workload  # the one that was prepared last

    def __init__(
        self,
        environments: Sequence[Environment],
        budget: Budget,
        *,
        threads: int = 1,
        first: int = 0,
        prefix: Sequence[str] = (),
    ) -> None:
        self.budget = budget
        self.order = [(first + step) % len(environments) for step in range(len(environments))]
        self.elapsed = 0.0  # on the last request
        self.streamed = 0  # the ids in the prepared workload's streams
        self._greeted = False
        self._loaded: object = None
        seed = fresh_seed()
        with ExitStack() as stack:
            started = {
                side: stack.enter_context(Worker(environments[side], threads, seed, prefix))
                for side in self.order
            }
            self._stack = stack.pop_all()
        self.workers = [started[side] for side in sorted(started)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def ask(self, requests: dict[int, Reply], expected: float | None = None) -> list[Reply]:
        """Send each side its request at once. The replies are in the order of the sides."""
        started = time.monotonic()
        for side, request in requests.items():
            self.workers[side].send(request)
        sides = sorted(requests)
        answers = collect([self.workers[side] for side in sides], self.budget, expected)
        self.elapsed = time.monotonic() - started
        if faults := {side: a for side, a in zip(sides, answers, strict=True) if isinstance(a, Outcome)}:
            raise Fault(faults)
        return [answer for answer in answers if isinstance(answer, dict)]

    def ask_all(self, request: Reply, expected: float | None = None) -> list[Reply]:
        return self.ask(dict.fromkeys(self.order, request), expected)

    def greet(self) -> None:
        if not self._greeted:
            for worker, reply in zip(self.workers, self.ask_all({"do": "hello"}), strict=True):
                worker.converts = bool(reply.get("converts"))
            self._greeted = True

    def prepare(self, workload: Workload) -> None:
        """Make `workload` the one that later requests run, loading its model unless that is loaded."""
        self.greet()
        models = {side: self._model(side, workload.model) for side in self.order}
        operation, wanted = workload.definition.operation, (workload.model, workload.definition.setup)
        if operation not in ("load", "train") and self._loaded != wanted:
            setup = workload.setup_calls()
            self.ask({side: {"do": "load", "model": model, "setup": setup} for side, model in models.items()})
            self._loaded = wanted
        request = {"do": "prepare", "operation": operation, "items": str(workload.items)}
        replies = self.ask({side: request | {"model": model} for side, model in models.items()})
        self._workload, self.streamed = workload, int(replies[0].get("tokens", 0))

    def outputs(self) -> list[list[Any]]:
        """Each side's plain result for each item."""
        outputs = [reply["outputs"] for reply in self.ask_all({"do": "outputs"})]
        faults = {}
        for side, worker in enumerate(self.workers):
            try:
                check_outputs(outputs[side], self._workload.count, bool(self._workload.definition.training))
            except BadReply as error:
                faults[side] = worker.failure(str(error))
        if faults:
            raise Fault(faults)
        return outputs

    def _model(self, side: int, model: Path | None) -> str:
        """The model in the form that this side loads."""
        if model is None or not self.workers[side].converts:
            return str(model or "")
        environment = self.workers[side].environment

        def convert(folder: Path) -> None:
            # In a process of its own: converting would warm the one that is measured.
            (folder / "model").mkdir()
            with Team([environment], self.budget) as converter:
                converter.greet()
                (reply,) = converter.ask_all(
                    {"do": "convert", "model": str(model), "folder": f"{folder}/model"}
                )
            (folder / "path.json").write_text(json.dumps(reply["model"]))

        try:
            folder = cache.entry("data", cache.key_of(environment.folder, model_hash(model)), convert)
        except Fault as fault:
            raise Fault({side: fault.outcomes[0]}) from None
        return str(json.loads((folder / "path.json").read_text()))
