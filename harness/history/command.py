"""`harness history`."""

from pathlib import Path

import click

from harness.errors import HarnessError
from harness.interface import options, output


@click.command("history")
@click.option(
    "--results", type=options.PATH, metavar="DIR", help="Where the records are.  [default: results]"
)
@click.option("--filter", "filters", multiple=True, metavar="GLOB", help="Only cases with such a name.")
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Only this metric.")
@click.option("--package", metavar="NAME", help="This package's releases, instead of commits.")
@options.formats("text", "json", "csv")
@options.html
@click.option("--commit-url", metavar="URL", help="What goes before a hash in links.  [default: from origin]")
@options.config
def command(
    results: Path | None,
    filters: tuple[str, ...],
    metrics: tuple[str, ...],
    package: str | None,
    format_: str,
    html: Path | None,
    commit_url: str | None,
    config: Path | None,
) -> int:
    """Show the steps and the creep in what `harness track` recorded.

    The exit status is 2 if no regression was found and the newest record cannot rule one out.

    \b
    Examples:
      harness history --html history.html
      harness history --filter 'gpt2/*' --format csv
    """
    from harness.history.reading import read_history
    from harness.history.report import history_csv, history_json, history_text
    from harness.runs import destinations
    from harness.settings.config import find_project

    if commit_url and not commit_url.startswith(("https://", "http://")):
        raise HarnessError(f"--commit-url '{commit_url}' is not a web address. Start it with https://.")
    destinations.prepare(html)
    history = read_history(results, config, filters, metrics, package)
    output.emit({"text": history_text, "json": history_json, "csv": history_csv}[format_](history))
    if html is not None:
        from harness.history.page import history_page
        from harness.history.remote import commit_address

        if commit_url is None and (repository := find_project(config).repository):
            commit_url = commit_address(repository)
        output.write_page(html, history_page(history, commit_url or ""))
    return history.exit_status
