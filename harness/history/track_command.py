"""`harness track`."""

from pathlib import Path
from typing import Any

import click

from harness.errors import HarnessError
from harness.interface import options, output


@click.command("track")
@click.argument("what", nargs=-1)
@options.measurement
@click.option("--anchor", metavar="SIDE", help="Pin this as the anchor.  [default: the one used last]")
@click.option("--results", type=options.PATH, metavar="DIR", help="Where records go.  [default: results]")
@click.option(
    "--catch-up",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Also record up to N commits since the last recorded one.",
)
@click.option("--again", is_flag=True, help="Measure what is already recorded, too.")
@click.option(
    "--sync", metavar="BRANCH", help="Measure nothing: exchange records with this branch of origin."
)
def command(
    what: tuple[str, ...],
    anchor: str | None,
    results: Path | None,
    catch_up: int,
    again: bool,
    sync: str | None,
    **measurement: Any,
) -> int:
    """Record commits or releases for `harness history`.

    WHAT is a commit (HEAD by default), a range A..B, or releases. Each is compared with its parent and with
    an anchor; --budget is for each comparison. Run it again to resume. The exit status is 2 if the budget
    left cases out, if nothing could be measured, or if the newest record leaves no verdict.

    \b
    Examples:
      harness track
      harness track v1.0..main --suite gpt2
      harness track tokenizers==0.20.0..0.21.4 --filter 'bert/*'
    """
    from harness.history.records import results_folder
    from harness.history.track import track
    from harness.history.track_report import conclude_tracking
    from harness.runs.destinations import check_folder
    from harness.system.progress import say

    request = options.make_request(**measurement)
    folder = results_folder(results, request.project)
    check_folder(folder, "--results")
    if sync is not None:
        if what:
            raise click.UsageError("--sync measures nothing. Track first, then sync.")
        _sync(request.project.repository, sync, folder)
        return 0
    made, accident = [], None
    try:
        for record, path in track(what, request, folder, anchor_word=anchor, catch_up=catch_up, again=again):
            say(f"Tracked {record.point.label}.")
            made.append((record, path))
    except HarnessError as error:
        if not made:
            raise
        accident = error
    place = {"--results": results, "--config": request.config}
    words = [str(word) for pair in place.items() if pair[1] for word in pair]
    report, status = conclude_tracking(made, folder, words, whole=accident is None)
    output.emit(report)
    if accident:
        raise accident
    return status


def _sync(repository: Path | None, branch: str, folder: Path) -> None:
    import os

    from harness.github.commits import authorization
    from harness.history.remote import sync

    if repository is None:
        raise click.UsageError("--sync needs a git repository. Run it in one.")
    came, went = sync(
        repository, branch, folder, authorization() if "GITHUB_SERVER_URL" in os.environ else {}
    )
    output.emit(f"Fetched {came} and pushed {went} records.\n")
