"""`harness history`."""

from pathlib import Path

import click

from harness.cli import options, output
from harness.errors import HarnessError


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
) -> None:
    """Show the steps and the creep in what `harness track` recorded.

    \b
    Examples:
      harness history --html history.html
      harness history --filter 'gpt2/*' --format csv
    """
    from harness.history.analysis import analyse, of_package
    from harness.history.records import read_records, results_folder
    from harness.render.history import history_csv, history_json, history_text
    from harness.runs import destinations
    from harness.runs.cleaning import cleaned
    from harness.settings.config import find_project

    if commit_url and not commit_url.startswith(("https://", "http://")):
        raise HarnessError(f"--commit-url '{commit_url}' is not a web address. Start it with https://.")
    destinations.prepare(html)
    project = find_project(config)
    folder = results_folder(results, project)
    records, problems = read_records(folder)
    if not records:
        raise HarnessError(
            "\n".join(problems) or f"{folder} holds no records. Run `harness track`, or give --results."
        )
    records, notes = of_package(cleaned(records), package)  # an earlier release may have made them
    history = analyse(records, filters, metrics, project.repository)
    # The page is shared, so it does not say where this machine keeps the records.
    history.notes += notes + cleaned([problem.removeprefix(f"{folder}/") for problem in problems])
    output.emit({"text": history_text, "json": history_json, "csv": history_csv}[format_](history))
    if html is not None:
        from harness.history.remote import commit_address
        from harness.render.html.history import history_page

        if commit_url is None and project.repository:
            commit_url = commit_address(project.repository)
        output.write_page(html, history_page(history, commit_url or ""))
