"""The command line. Each command is a module that imports only click until it runs."""

import errno
import gc
import importlib
import io
import os
import signal
import sys
from pathlib import Path

import click

from harness.errors import HarnessError
from harness.system.progress import say

_NOT_COMMANDS = ("__init__", "options", "output")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in _NOT_COMMANDS
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"harness.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tokenizer-harness")
def cli() -> None:
    """Tell whether a change made a tokenizer slower, hungrier or wrong.

    \b
    Example:
      harness compare tokenizers==0.21.1 tokenizers==0.21.2 --suite gpt2
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    status = _run()
    gc.freeze()  # collecting the libraries on the way out would take a tenth of a second
    sys.exit(status)


def _run() -> int:
    """Status 1 always means a finding, so the harness's own errors are all 2."""
    try:
        return int(cli.main(prog_name="harness", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        say(usage.getvalue().rstrip())
    except SystemExit as stop:
        return 2 if stop.code else 0  # click exits with 1 when its output has no reader
    except click.Abort:
        say("Interrupted.")
        return 128 + signal.SIGINT
    except HarnessError as error:
        _report(f"Error: {error}")
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = "Free some space, as `harness cache clear` does." if full else "Check that path."
        place = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str | bytes | Path) else ""
        say(f"Error: {error.strerror or error}{place}. {remedy}")
    except Exception:
        import traceback

        _report(f"{traceback.format_exc()}This is a fault in the harness. Please report it.")
    return 2


def _report(message: str) -> None:
    """An error may quote a log or a line of a file."""
    from harness.system.redaction import clean

    say(*clean([message]))
