"""python -m benchmarks.growth [WORD]...: time the rows whose command holds a word, or all of them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.growth import inputs

_RELEASES = "compare tokenizers==0.23.3 tokenizers==0.23.3"
_ONE_CASE = "--filter gpt2/encode"

# what grows, its smallest size, what makes it, and the commands that are run on it in turn
ROWS: list[tuple[str, int, Callable[[Path, int], None], list[str]]] = [
    ("MB of text", 4, inputs.corpus, [f"{_RELEASES} {_ONE_CASE} --corpus text.txt"]),
    ("thousand entries", 30, inputs.model, [f"{_RELEASES} --model tokenizer.json --filter custom/encode"]),
    ("cases", 5, inputs.suite, ["list --suite own.toml", "compare HEAD HEAD --suite own.toml --budget 1h"]),
    (
        "files",
        500,
        inputs.files,
        [
            f"compare HEAD~1 HEAD {_ONE_CASE}",
            f"compare HEAD . {_ONE_CASE}",
            f"run {_ONE_CASE}",
            f"explain HEAD~1 HEAD {_ONE_CASE}",
            "doctor",
        ],
    ),
    ("files", 500, inputs.new_project, ["init"]),
    ("commits", 64, inputs.commits, [f"bisect first HEAD {_ONE_CASE}", f"track {_ONE_CASE}"]),
    ("cases", 53, inputs.run, ["report .", "report . --format markdown", "report . --html page.html"]),
    (
        "thousand lines",
        1,
        inputs.go_results,
        ["compare old.txt new.txt", "compare old.txt new.txt --html page.html"],
    ),
    ("commits", 20, inputs.history, ["history", "history --format csv", "history --html page.html"]),
]
FACTORS = (1, 10, 100)


def measure(command: str, folder: Path) -> str:
    """The time, and the most memory that the harness or one of its children held."""
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        arguments = [sys.executable, "-m", "harness", *command.split()]
        child = subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - started
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            log.seek(0)
            print(f"{command} gave no verdict:\n{log.read()}", file=sys.stderr)
            return "no verdict"
    return f"{seconds:.2f} s, {usage.ru_maxrss / 1000:.0f} MB"


def main(*words: str) -> None:
    print("| command | at ×1 | ×1 | ×10 | ×100 |\n|---|---|--:|--:|--:|")
    for what, size, make, commands in ROWS:
        cells: dict[str, list[str]] = {c: [] for c in commands if not words or any(w in c for w in words)}
        for factor in FACTORS if cells else ():
            with tempfile.TemporaryDirectory() as folder:
                # A child starts from this process's peak memory, so inputs are made in another.
                with ProcessPoolExecutor(1) as maker:
                    maker.submit(make, Path(folder), size * factor).result()
                for command, figures in cells.items():
                    figures.append(measure(command, Path(folder)))
        for command, figures in cells.items():
            shown = command.replace(_RELEASES, "compare A B").replace(f" {_ONE_CASE}", "")
            print(f"| `{shown}` | {size} {what} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
