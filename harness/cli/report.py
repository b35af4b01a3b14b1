"""`harness report`."""

from pathlib import Path

import click

from harness.cli import options, output


@click.command("report")
@click.argument("folders", nargs=-1, required=True, type=options.PATH, metavar="DIR...")
@options.accept
@options.formats(*output.FORMATS)
@options.html
@click.option("--open", "open_", is_flag=True, help="Open the HTML report in a browser.")
def command(
    folders: tuple[Path, ...], accept: tuple[str, ...], format_: str, html: Path | None, open_: bool
) -> int:
    """Show a stored run again, or merge shards.

    The exit status is the one that `harness compare` or `harness run` gave.

    \b
    Examples:
      harness report run --open
      harness report shard-1 shard-2 shard-3 --format markdown
    """
    from harness.comparison.judge import judge
    from harness.leaderboard.judge import leaderboard_of
    from harness.runs import destinations
    from harness.runs.cleaning import cleaned
    from harness.runs.shards import merge_shards
    from harness.runs.store import load_run
    from harness.system.progress import say

    run = merge_shards([load_run(folder) for folder in folders])
    run.accepted = [*run.accepted, *accept]
    run = cleaned(run)  # an earlier release may have stored it
    if open_ and html is None:
        html = folders[0] / "report.html"
    destinations.prepare(html)
    if run.leaderboard:
        board = leaderboard_of(run)
        output.show_leaderboard(board, format_, html)
        status = board.exit_status
    else:
        comparison = judge(run)
        output.show(comparison, format_, html)
        status = comparison.exit_status
    if open_ and html is not None:
        import webbrowser

        if not webbrowser.open(html.resolve().as_uri()):
            say(f"No browser was found. The report is {html}")
    return status
