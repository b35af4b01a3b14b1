"""`harness compare`."""

from typing import Any, get_args

import click

import harness
from harness.interface import options, output
from harness.interface.arguments import Aspect


@click.command("compare")
@click.argument("sides", nargs=-1, metavar="[BASE [HEAD]]")
@options.measurement
@options.overrides
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(get_args(Aspect)),
    help="Measure only this. A timed case still compares its output.",
)
@click.option("--shard", metavar="I/N", help="Measure only this part; `harness report` merges the parts.")
@options.accept
@options.formats(*output.FORMATS)
@options.html
@click.option("--out", type=options.PATH, metavar="DIR", help="Store the run here, as well as in the cache.")
def command(
    sides: tuple[str, ...], suites: tuple[str, ...], filters: tuple[str, ...], format_: Any, **others: Any
) -> int:
    """Say what got slower, hungrier or wrong.

    With no sides, the working tree is judged against the point where it left the default branch; with one,
    against that side. A side is a git revision, `.` (the working tree), PACKAGE==VERSION, a wheel,
    git+URL@REVISION, an engine's name, or a path to results. The exit status is 0 if nothing regressed, 1
    if something did, and 2 if there is no verdict.

    \b
    Examples:
      harness compare
      harness compare v1.2 main
      harness compare tokenizers==0.21.1 tokenizers==0.21.2 --suite gpt2
      harness compare transformers==4.57.6 transformers==5.9.0 --model HUB_ID --corpus chats.jsonl
      harness compare old.txt new.txt
    """
    from harness.interface.process import owned

    with owned():
        return harness.compare(*sides, suite=suites, filter=filters, format=format_, **others).exit_status
