"""`harness run`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from harness.interface import options, output
from harness.leaderboard import formats


@click.command("run")
@click.option(
    "--engine",
    "engines",
    multiple=True,
    metavar="NAME|PACKAGE==VERSION|all",
    help="Also an engine's folder, a git revision, or `.`.",
)
@options.measurement
@options.formats(*formats.FORMATS)
@options.html
@click.option("--out", type=options.PATH, metavar="DIR", help="Store the run here, as well as in the cache.")
def command(
    engines: tuple[str, ...], format_: str, html: Path | None, out: Path | None, **measurement: Any
) -> int:
    """Measure engines, and rank them.

    Without --engine, it measures the project's own engine in the working tree. Without --suite or --filter,
    it runs a few standard cases. The exit status is 1 if an engine failed or gave other output than the
    reference engine, and 2 if a case that an engine supports was not measured.

    \b
    Examples:
      harness run
      harness run --engine all --html leaderboard.html
      harness run --engine . --engine tiktoken --engine tokenizers==1.0.1 --suite llama3
    """
    from harness.leaderboard.flow import run_engines
    from harness.leaderboard.judge import leaderboard_of
    from harness.runs import store
    from harness.runs.cleaning import cleaned
    from harness.system.progress import say

    request = options.make_request(**measurement)
    output.prepare(html, out, engines, request)
    run = cleaned(run_engines(engines, request))
    board = leaderboard_of(run)
    try:
        kept = store.keep_run(run, out)
    finally:
        output.show(partial(formats.render, board), format_, html)
    say(f"Stored in {kept}")
    return board.exit_status
