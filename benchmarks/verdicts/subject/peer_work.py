"""The work of `gpt2/encode`, for each peer. As a script it is a pyperf benchmark, or `go SECONDS CLOCK`."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import planted


def one_pass() -> Callable[[], None]:
    encode = planted.load(os.environ["PEER_MODEL"]).encode
    lines = json.loads(Path(os.environ["PEER_ITEMS"]).read_text())

    def work() -> None:
        for line in lines:
            encode(line)

    work()
    return work


def test_encode(benchmark: Any) -> None:
    benchmark(one_pass())


def print_go_result(seconds: float, clock: Callable[[], float]) -> None:
    work, passes, started = one_pass(), 0, clock()
    while (elapsed := clock() - started) < seconds:
        work()
        passes += 1
    print(f"BenchmarkEncode {passes} {elapsed / passes * 1e9:.0f} ns/op")


if __name__ == "__main__":
    if sys.argv[1] == "go":
        print_go_result(float(sys.argv[2]), getattr(time, sys.argv[3]))
    else:
        import pyperf

        pyperf.Runner().bench_func("encode", one_pass())
