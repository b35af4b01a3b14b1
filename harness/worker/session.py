"""Answering the driver's requests. docs/protocol.md describes them."""

from __future__ import annotations

import gc
import importlib.util
import json
import mmap
import os
import select
import sys
from functools import partial
from pathlib import Path
from typing import Any, Callable

from . import clock, forks, memory, stand_ins
from .adapters import method
from .jobs import Job
from .operations import LoadedEngine, Order
from .results import as_json

PROTOCOL = 1
Reply = dict[str, Any]


class Session:
    """One method a request."""

    engine: LoadedEngine
    job: Job

    def __init__(self, adapter: str) -> None:
        self._adapter = adapter
        self._process = os.getpid()
        self._our_folders = {str(Path(file).parent) for file in (os.__file__, __file__)}
        self._reported: set[str] = set()
        self._loaded_by_job = ""  # the model, if the prepared operation is `load`
        self._untouched = ""  # the model, while it is loaded with no set-up

    def leave_if_forked(self) -> None:
        """A copy that the engine forked must not go on as a second worker."""
        if os.getpid() != self._process:
            os._exit(0)

    def hello(self) -> Reply:
        spec = importlib.util.spec_from_file_location("harness_adapter", self._adapter)
        assert spec is not None and spec.loader is not None
        adapter = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        importing = clock.measure(partial(spec.loader.exec_module, adapter))
        if not hasattr(adapter, "load"):
            raise AttributeError(f"{Path(self._adapter).name} must define load(path).")
        self.engine = LoadedEngine(adapter)
        return {
            "protocol": PROTOCOL,
            "converts": hasattr(adapter, "convert"),
            "extras": ["behaviour", "blocking", "finish", "fork", "holdings", "memo"],
            "forks": forks.can_fork(),
            "importing": importing,
        }

    def convert(self, model: str, folder: str) -> Reply:
        return {"model": str(self.engine.adapter.convert(model, folder))}

    def load(self, model: str, setup: list[tuple[str, list[Any]]]) -> Reply:
        untouched, self._untouched = self._untouched, ""
        if model == self._loaded_by_job and self.job.results:
            self.engine.use(self.job.results.pop())
        elif model != untouched:
            self.engine.use(self.engine.adapter.load(model))
        self._untouched = "" if setup else model
        for name, arguments in setup:
            method(self.engine.tokenizer, name)(*arguments)
        return {"forks": forks.can_fork()}

    def fork(self, library: str = "") -> Reply:
        """The copy answers this and all that follows. The original speaks again when the copy has ended."""
        if library:
            memory.warm_up(library)
            self._our_folders.add(library)
        gc.freeze()  # or each copy's collector would write to every object
        if (status := forks.fork()) is not None:
            return {"ended": status}
        self._process = os.getpid()
        return {"pid": self._process}

    def leave(self) -> Reply:
        os._exit(0)

    def prepare(
        self,
        operation: str,
        items: str,
        model: str,
        memo: str = "",
        chats: str = "",
        special: bool = False,
        guarded: bool = False,
        scratch: str = "",
    ) -> Reply:
        path = Path(items)
        messages = json.loads(Path(chats).read_bytes()) if chats else []
        order = Order(path.parent, model, memo, messages, special, guarded, scratch)
        self.job = self.engine.job(operation, json.loads(path.read_bytes()), order)
        self._loaded_by_job = model if operation == "load" else ""
        # The collector must not bill the engine for walking the input.
        gc.freeze()
        return {"tokens": self.job.tokens, "origins": self._origins()}

    def run(self, start: int, stop: int, repeat: int, busy: bool, finish: bool = False) -> Reply:
        return clock.measure(self.job.calls(start, stop, repeat, finish))

    def blocking(self) -> Reply:
        from .blocking import longest_wait

        return {"seconds": longest_wait(self.job.calls(0, len(self.job.arguments)))}

    def rest(self) -> Reply:
        return {}

    def outputs(self) -> str:
        return f'{{"outputs":[{",".join(self.job.outputs())}],"origins":{as_json(self._origins())}}}'

    def holdings(self, repeat: int) -> Reply:
        self.job.results.clear()
        one_pass = self._one_pass(keep=False)
        return memory.growth(lambda: [one_pass() for _ in range(repeat)])

    def memory(self, library: str, capture: str, keep: bool) -> Reply:
        return memory.count(self._one_pass(keep), library, capture)

    def allocations(self, metric: str, library: str, capture: str, keep: bool) -> Reply:
        from .allocations import by_stack

        return {"stacks": by_stack(self._one_pass(keep), metric, library, capture)}

    def _one_pass(self, keep: bool) -> Callable[[], None]:
        calls = self.job.calls(0, len(self.job.arguments))

        def work() -> None:
            calls()
            self.leave_if_forked()
            if not keep:
                self.job.results.clear()

        return work

    def _origins(self) -> list[str]:
        """The file of each module that is new since the last reply, and neither Python's nor ours."""
        ours = tuple(folder + os.sep for folder in self._our_folders)
        files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
        new = {file for file in files if isinstance(file, str)} - self._reported
        self._reported |= new
        return sorted(file for file in new if not file.startswith(ours))


def _stay_busy(descriptor: int, ballast: bytearray) -> None:
    """Compete for the core and its caches until the next request, as the finished call did."""
    half = len(ballast) // 2
    view = memoryview(ballast)
    while not select.select([descriptor], [], [], 0)[0]:
        view[:half] = view[half:]


def _answer(session: Session, request: dict[str, Any]) -> str:
    try:
        reply = getattr(session, request.pop("do"))(**request)
        return reply if isinstance(reply, str) else as_json(reply)
    except NotImplementedError as error:
        return json.dumps({"unsupported": str(error)})
    except BaseException as error:  # a Rust panic is not an Exception
        import traceback

        frames = error.__traceback__
        while frames and frames.tb_next and frames.tb_frame.f_globals.get("__package__") == __package__:
            frames = frames.tb_next
        return json.dumps({"error": "".join(traceback.format_exception(type(error), error, frames))})


def serve(adapter: str, *import_paths: str) -> None:
    # With address randomisation off, the round's seed moves the layout instead, alike for both sides.
    seed = int(os.environ["PYTHONHASHSEED"])
    padding = mmap.mmap(-1, mmap.PAGESIZE * (1 + seed % 509)), [bytes(seed % n) for n in range(3, 4000, 41)]
    ballast = bytearray(1 << 19)
    # A side's source outranks installed packages of the same name, but not the standard library.
    installed = next(index for index, path in enumerate(sys.path) if path.endswith("site-packages"))
    sys.path[installed:installed] = import_paths
    sys.path.append(str(Path(adapter).parent))
    descriptor = int(os.environ["HARNESS_FD"])
    os.set_inheritable(descriptor, False)
    stand_ins.install()
    session = Session(adapter)
    with os.fdopen(descriptor, "rb") as requests, os.fdopen(os.dup(descriptor), "wb") as replies:
        for line in requests:
            request = json.loads(line)
            answer = _answer(session, request)
            session.leave_if_forked()
            replies.write(answer.encode() + b"\n")
            replies.flush()
            if request.get("busy"):
                _stay_busy(descriptor, ballast)
    del padding
