"""Checks our tables against the real benchstat's, on seeded random pairs and on any Go files given.

    go install golang.org/x/perf/cmd/benchstat@latest
    python benchmarks/benchstat_agreement.py [--benchstat PATH] [--pairs 200] [FILE...]

Every two files that share a benchmark are a pair. Each comparison is also written with `--format go`,
and benchstat must find the same figures in that.
"""

import argparse
import csv
import itertools
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.comparison.model import Comparison
from harness.comparison.tables import benchstat_tables
from harness.readers import read_results, run_from_results
from harness.render.benchstat import render_tables
from harness.render.gobench import render_gobench
from harness.runs.model import Run

SIZES = [1, 2, 3, 4, 5, 6, 6, 6, 7, 10, 10, 20, 25, 26, 31, 50, 51, 80]


def random_pair(seed: int, folder: Path) -> list[Path]:
    """Two or three files with uneven sizes, ties, zeros, an exact unit and benchmarks on one side only."""
    rng = random.Random(seed)
    shapes = [(10 ** rng.uniform(0, 8), rng.choice([2, 3, 4, 8]), rng.choice([0, 3, 900])) for _ in range(6)]
    common_size = rng.choice(SIZES) if rng.random() < 0.5 else 0
    paths = []
    for side in range(3 if seed % 10 == 0 else 2):
        lines = ["Unit text-bytes assume=exact", "pkg: example"]
        for index, (time, digits, allocated) in enumerate(shapes):
            if index and rng.random() < 0.08:
                continue
            shift = rng.choice([1, 1, 1.03, 0.8])
            for _ in range(common_size or rng.choice(SIZES)):
                sample = float(f"{time * shift * rng.lognormvariate(0, 0.04):.{digits}g}")
                lines.append(
                    f"BenchmarkCase{index}-4 100 {sample} ns/op {1e9 / sample:.2f} MB/s "
                    f"{allocated * rng.choice([1, 1, 2])} B/op {rng.choice([0, index, index, 2])} allocs/op "
                    f"{100 + side + rng.choice([0, 0, 0, 1])} text-bytes"
                )
        paths.append(folder / f"{seed}-{side}.txt")
        paths[-1].write_text("\n".join(lines) + "\n")
    return paths


def shown_rows(text: str) -> list[list[str]]:
    """The words of each row and footnote, without the headers and the padding."""
    # benchstat's normal approximation rounds a p under 1e-16 to zero, and then leaves it out.
    lines = [line for line in text.replace("p=0.000 ", "").splitlines() if "│" not in line]
    return sorted(words for line in lines if (words := line.split()) and not words[0].endswith(":"))


def centers(table_csv: str) -> list[float]:
    """Every median and geomean, at full precision."""
    found = []
    for row in csv.reader(table_csv.splitlines()):
        if len(row) > 1 and row[0]:
            found += [float(cell) for cell in [row[1], *row[3::4]] if cell and cell[-1].isdigit()]
    return sorted(found)


def our_centers(run: Run) -> list[float]:
    columns = [column for table in benchstat_tables(run) for column in table.columns]
    cells = [cell.center for column in columns for cell in column.cells if cell]
    return sorted(cells + [column.geomean.center for column in columns if column.geomean.center])


def same_figures(ours: list[float], theirs: list[float]) -> bool:
    return len(ours) == len(theirs) and all(map(math.isclose, ours, theirs))


def disagreements(benchstat: str, paths: list[Path], scratch: Path) -> list[str]:
    def call(*words: object) -> str:
        return subprocess.run(
            [benchstat, *map(str, words)], capture_output=True, text=True, check=True
        ).stdout

    run = run_from_results(list(map(str, paths)), list(map(read_results, paths)))
    # We compare across a key that differs between the sides; benchstat does when told to ignore it.
    recorded = {key for path in paths for found in read_results(path).benchmarks for key in found.context}
    ignored = ",".join(recorded - {key for case in run.cases for key in case.context})
    ours, theirs = (
        shown_rows(render_tables(benchstat_tables(run))),
        shown_rows(call("-ignore", ignored, *paths)),
    )
    problems = [f"ours only: {' '.join(row)}" for row in ours if row not in theirs]
    problems += [f"benchstat only: {' '.join(row)}" for row in theirs if row not in ours]
    if not same_figures(our_centers(run), centers(call("-ignore", ignored, "-format", "csv", *paths))):
        problems.append("the unrounded medians or geomeans differ")
    written = scratch / "written.txt"
    written.write_text(
        render_gobench(Comparison(run=run, verdict="unchanged", exit_status=0, headline="", rows=[]))
    )
    if not same_figures(our_centers(run), centers(call("-col", "side", "-format", "csv", written))):
        problems.append("benchstat reads other figures from --format go")
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--benchstat", default="benchstat")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("files", nargs="*", type=Path)
    options = parser.parse_args()
    names = {path: {found.name for found in read_results(path).benchmarks} for path in options.files}
    given = [[old, new] for old, new in itertools.product(names, names) if names[old] & names[new]]
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        comparisons = given + [random_pair(seed, Path(folder)) for seed in range(options.pairs)]
        for paths in comparisons:
            if problems := disagreements(options.benchstat, paths, Path(folder)):
                failed += 1
                print(*paths, *problems[:6], sep="\n  ")
    print(f"{len(comparisons) - failed} of {len(given)} given and {options.pairs} random comparisons agree")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
