"""python -m benchmarks.verdicts FOLDER: measure what FOLDER does not hold yet, and print the table."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.verdicts.cells import CELLS, Jobs, Result
from benchmarks.verdicts.neighbours import neighbours
from benchmarks.verdicts.ours import commit
from benchmarks.verdicts.table import render
from benchmarks.verdicts.unit import measure_unit
from harness.runs.names import matches

_UNIT_SECONDS = 120  # the host's speed drifts, so U is measured again this often


def pending(done: set[str], runs: int, globs: tuple[str, ...]) -> list[tuple[str, int]]:
    """Cells take turns, so that all meet the same machine, and a run that is cut short has some of each."""
    jobs = {f"{cell}/{number}": (cell, number) for number in range(runs) for cell in CELLS}
    return [job for name, job in jobs.items() if name not in done and matches(name, globs or ["*"])]


def _measure(folder: Path, chosen: list[tuple[str, int]], deadline: float) -> Iterator[Result]:
    jobs, measured, unit, unit_due = Jobs(folder), commit(), math.nan, 0.0
    for cell, number in chosen:
        if time.monotonic() >= deadline:
            click.echo("Out of time. Run it again to go on.", err=True)
            return
        job = jobs.prepare(cell, number)
        if time.monotonic() > unit_due:
            unit, unit_due = measure_unit(), time.monotonic() + _UNIT_SECONDS
        with neighbours(cell.startswith("load/")):
            started = time.monotonic()
            result = job() | {"seconds": time.monotonic() - started}
        click.echo(f"{cell}/{number}: {result['seconds']:.1f} s", err=True)
        yield {"cell": cell, "number": number, "commit": measured, "unit": unit} | result


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--runs", default=20, show_default=True, help="Of each cell. 0 only prints the table.")
@click.option("--only", multiple=True, help="A glob over CONDITION/KIND/NAME/NUMBER, such as 'quiet/one/*'.")
@click.option("--minutes", type=float, default=math.inf, help="Start nothing new after this long.")
def main(folder: Path, runs: int, only: tuple[str, ...], minutes: float) -> None:
    for glob in only:
        if runs and not pending(set(), runs, (glob,)):
            raise click.UsageError(f"--only '{glob}' matches no job. One is named {CELLS[0]}/0.")
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "results.jsonl"
    results = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    chosen = pending({f"{result['cell']}/{result['number']}" for result in results}, runs, only)
    try:
        for result in _measure(folder, chosen, time.monotonic() + 60 * minutes):
            results.append(result)
            with log.open("a") as file:
                print(json.dumps(result), file=file)
    finally:
        click.echo(render(results))


if __name__ == "__main__":
    main()
