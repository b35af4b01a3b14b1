"""`harness bisect`."""

from typing import Any

import click

from harness.interface import options, output


@click.command("bisect")
@click.argument("good")
@click.argument("bad")
@options.measurement
@click.option("--metric", metavar="NAME", help="Follow this one, such as time, peak-memory or output.")
@options.formats("text", "json")
def command(good: str, bad: str, metric: str | None, format_: str, **measurement: Any) -> int:
    """Find the commit or release that made a case worse.

    GOOD and BAD are two git revisions, or two PACKAGE==VERSION. Your checkout is not touched. --budget is
    for the whole search, and is five times that of `compare` unless given. The exit status is 0 if one
    commit or release is named, and 2 otherwise.

    \b
    Examples:
      harness bisect v1.2 main --filter gpt2/encode
      harness bisect tokenizers==0.11.6 tokenizers==0.15.2 --filter bert/decode --python 3.10
    """
    from harness.bisect.flow import bisect
    from harness.bisect.report import render_bisection
    from harness.render.json import as_json
    from harness.runs.cleaning import cleaned

    bisection = cleaned(bisect(good, bad, options.make_request(**measurement), metric))
    output.emit(as_json(bisection) if format_ == "json" else render_bisection(bisection))
    return bisection.exit_status
