"""`harness doctor`."""

from typing import Any

import click

from harness.interface import options, output


@click.command("doctor")
@options.measurement
@options.formats("text", "json")
def command(format_: str, **measurement: Any) -> None:
    """Say what kind of host this is, and how long a verdict takes.

    It compares identical code: the project's engine if there is one, or else `tokenizers`.

    \b
    Example:
      harness doctor --filter bert/encode
    """
    from harness.doctor.flow import diagnose
    from harness.doctor.report import render_diagnosis
    from harness.render.json import as_json

    diagnosis = diagnose(options.make_request(**measurement))
    output.emit(as_json(diagnosis) if format_ == "json" else render_diagnosis(diagnosis))
