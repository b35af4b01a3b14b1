"""`harness report`."""

from pathlib import Path

import click

import harness
from harness.interface import options, output
from harness.interface.output import Format


@click.command("report")
@click.argument("folders", nargs=-1, required=True, type=options.PATH, metavar="DIR...")
@options.accept
@options.formats(*output.FORMATS)
@options.html
@click.option("--open", "open_", is_flag=True, help="Open the HTML report in a browser.")
def command(
    folders: tuple[Path, ...], accept: tuple[str, ...], format_: Format, html: Path | None, open_: bool
) -> int:
    """Show a stored run again, or merge shards.

    The exit status is the one that `harness compare` or `harness run` gave.

    \b
    Examples:
      harness report run --open
      harness report shard-1 shard-2 shard-3 --format markdown
    """
    from harness.interface.process import owned
    from harness.runs import destinations
    from harness.system.progress import say

    if open_ and html is None:
        html = folders[0] / "report.html"
    with owned():
        result = harness.load(*folders, accept=accept)
        destinations.prepare(html)
        result.show(format_, html)
    if open_ and html is not None:
        import webbrowser

        if not webbrowser.open(html.resolve().as_uri()):
            say(f"No browser was found. The report is {html}")
    return result.exit_status
