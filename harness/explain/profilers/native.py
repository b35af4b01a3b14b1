"""Native programs, without perf events: containers and hosted runners commonly forbid those."""

import shutil
import sys
from functools import cache
from pathlib import Path

from harness.explain.profilers import addresses
from harness.explain.profilers.profiler import Profiler, Unprofiled
from harness.own.launch import Launch
from harness.system import children

_HERE = Path(__file__).parent


def _needs_linux() -> None:
    if sys.platform != "linux":
        raise Unprofiled("Profiling a native program needs Linux. Run this there, or use `harness bisect`.")


@cache
def _library() -> Path:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise Unprofiled("The sampler needs a C compiler. Put `cc` on PATH.")
    library = children.scratch() / "harness-sampler.so"
    options = ["-O2", "-shared", "-fPIC", "-pthread", "-o", str(library)]
    try:
        children.run([compiler, *options, _HERE / "sampler.c", "-ldl", "-lrt"])
    except children.CommandFailed as error:
        raise Unprofiled(f"{error}\nThe sampler did not compile. Install the C library's headers.") from None
    return library


def _preload(launch: Launch, folder: Path) -> Launch:
    _needs_linux()
    launch = launch.extended(variables={"HARNESS_PROFILE": str(folder)})
    return launch.with_prefix("LD_PRELOAD", str(_library()), ":")


def _trace(launch: Launch, folder: Path) -> Launch:
    _needs_linux()
    return launch.under([sys.executable, "-I", str(_HERE / "tracer.py"), str(folder)])


# Whole stacks from the program's unwind tables. It cannot enter a static program, or Go's runtime.
PRELOADED = Profiler(_preload, addresses.read)
# Enters any program, but finds the callers only where there are frame pointers.
TRACED = Profiler(_trace, addresses.read)
