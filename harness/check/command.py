"""`harness check`."""

from typing import Any

import click

from harness.interface import options, output


@click.command("check")
@click.argument("engine", required=False)
@options.selection
@click.option("--python", metavar="VERSION|PATH", help="The interpreter that the engine runs on.")
@options.formats("text", "json")
def command(engine: str | None, format_: str, **selection: Any) -> int:
    """Say what an engine supports, and whether its verdicts can be trusted.

    ENGINE is a name, PACKAGE==VERSION, an engine's folder or a git revision. Without it, this checks the
    project's own engine in the working tree. The exit status is 1 if the engine breaks the contract.

    \b
    Examples:
      harness check
      harness check tiktoken --suite gpt2 --format json
    """
    from harness.check.flow import check_engine
    from harness.check.report import render_check
    from harness.render.json import as_json
    from harness.runs.cleaning import cleaned

    checked = cleaned(check_engine(engine, options.make_request(None, **selection)))
    output.emit(as_json(checked) if format_ == "json" else render_check(checked))
    return checked.exit_status
