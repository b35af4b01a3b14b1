"""`harness explain`."""

from pathlib import Path
from typing import Any

import click

from harness.interface import options, output


@click.command("explain")
@click.argument("first", metavar="BASE")
@click.argument("second", metavar="HEAD")
@options.measurement
@options.overrides
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Profile this, such as allocations.")
@options.formats("text", "json")
@options.html
def command(
    first: str, second: str, metrics: tuple[str, ...], format_: str, html: Path | None, **measurement: Any
) -> None:
    """List the functions that gained time or allocations.

    Both sides are compared, then profiled on the same work: for time, and for memory if that regressed.
    The HTML report gains a differential flame graph.

    \b
    Examples:
      harness explain main . --filter gpt2/encode --html report.html
      harness explain v1.2 main --filter bert/decode --metric allocations
    """
    from harness.explain.flow import explain
    from harness.explain.report import explanation_json, explanation_text
    from harness.runs.cleaning import cleaned

    request = options.make_request(**measurement)
    output.prepare(html, None, [first, second], request)
    comparison, profiles = cleaned(explain([first, second], request, metrics))
    output.emit((explanation_json if format_ == "json" else explanation_text)(comparison, profiles))
    if html is not None:
        from harness.explain.page import explanation_page

        output.write_page(html, explanation_page(comparison, profiles))
