"""python -m benchmarks.verdicts FOLDER: measure what FOLDER does not hold yet, and print the table."""

import json
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import click

from benchmarks.verdicts import ours
from benchmarks.verdicts.neighbours import neighbours
from benchmarks.verdicts.peers import Peers
from benchmarks.verdicts.scenarios import SCENARIOS, make_repository
from benchmarks.verdicts.table import CONDITIONS, Result, render
from harness.runs.names import matches

TOOLS = ("pyperf", "pytest-benchmark", "asv", "benchstat")
RECORDED_ROUNDS = 40
# How many times each is run, for one unit of --repeats.
_WEIGHTS = {"native-same": 6, "native-3": 4, "python-3": 2, "native-1.5": 3, "threads-15": 3}

Job = tuple[str, str, int, Callable[[], Result]]  # kind, scenario, repetition


def _jobs(repository: Path, peers: Callable[[], Peers], repeats: int) -> Iterator[Job]:
    def peer(tool: str, name: str, tuned: bool) -> Result:
        return dict(zip(("flagged", "ratio"), peers().compare(tool, name, tuned), strict=True))

    for name in SCENARIOS:
        yield "record", name, 0, partial(ours.record, repository, name, RECORDED_ROUNDS)
    # Tools take turns, so that all of them meet the same machine.
    for repeat in range(repeats):
        for name in SCENARIOS:
            weight = _WEIGHTS.get(name, 1)
            for number in range(repeat * weight, (repeat + 1) * weight):
                yield "live", name, number, partial(ours.live, repository, name)
        yield "suites", "all", repeat, partial(ours.every_suite, repository)
        for name in ("native-same", "native-3"):
            for tool in TOOLS:
                yield f"{tool}, defaults", name, repeat, partial(peer, tool, name, False)
                yield f"{tool}, tuned", name, repeat, partial(peer, tool, name, True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--repeats", default=5, show_default=True, help="Each takes about 20 minutes.")
@click.option(
    "--only", multiple=True, help="A glob over CONDITION/KIND/SCENARIO/NUMBER, such as quiet/live/*."
)
@click.option("--minutes", type=float, default=float("inf"), help="Start nothing new after this long.")
def main(folder: Path, repeats: int, only: tuple[str, ...], minutes: float) -> None:
    repository, log = folder / "repository", folder / "results.jsonl"
    if not repository.exists():
        make_repository(repository)
    log.touch()
    results = [json.loads(line) for line in log.read_text().splitlines()]
    done = {result["id"] for result in results}
    peers = cache(partial(Peers, folder / "peers", repository))
    deadline = time.monotonic() + 60 * minutes
    for kind, name, number, job in _jobs(repository, peers, repeats):
        for condition in CONDITIONS:
            identity = f"{condition}/{kind}/{name}/{number}"
            if identity in done or not matches(identity, only or ["*"]):
                continue
            if time.monotonic() > deadline:
                raise click.ClickException("Out of time. Run it again to go on.")
            if kind.startswith(TOOLS):
                peers()  # installing them is not timed
            with neighbours(condition == "load"):
                started = time.monotonic()
                result = job() | {"seconds": time.monotonic() - started}
            results.append(result | {"id": identity, "condition": condition, "kind": kind, "name": name})
            with log.open("a") as file:
                print(json.dumps(results[-1]), file=file)
            click.echo(f"{identity}: {result['seconds']:.1f} s", err=True)
    click.echo(render(results))


main()
