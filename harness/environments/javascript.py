"""Running an adapter that is written in JavaScript."""

import shutil
from pathlib import Path

from harness.bundle import PACKAGE
from harness.errors import HarnessError

_NODE = (
    "exec node --expose-gc"
    # In the background, the compiler finishes at another point in each process, and so makes other code.
    " --single-threaded"
    # V8 would resize the young generation, drop bytecode and collect, all by the clock.
    " --min-semi-space-size=16 --max-semi-space-size=16 --no-flush-bytecode --no-memory-reducer"
    # The round's seed gives both sides the same collisions in their maps, and the same addresses.
    ' --hash-seed="$PYTHONHASHSEED" --random-seed="$PYTHONHASHSEED" "$@"'
)


def worker_command(adapter: Path) -> list[str]:
    if not shutil.which("node"):
        raise HarnessError(f"The adapter {adapter.name} needs `node` on PATH. Install Node.js 18 or later.")
    return ["sh", "-c", _NODE, "node", str(PACKAGE / "worker" / "javascript" / "worker.mjs"), str(adapter)]
