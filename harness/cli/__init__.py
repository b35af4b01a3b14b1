"""The command line. Each command is a module that imports only click until it runs."""

import errno
import gc
import importlib
import io
import os
import signal
import sys
from collections import Counter
from pathlib import Path

import click

from harness.errors import HarnessError
from harness.system.progress import say

_FEATURES = ("bisect", "check", "doctor", "explain", "github", "history", "init")
_COMMANDS = {
    **{name: f"cli.{name}" for name in ("cache", "compare", "list", "report")},
    **{name: f"{name}.command" for name in _FEATURES},
    "run": "leaderboard.command",
    "track": "history.track_command",
}
_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "Free some space, as `harness cache clear` does."),
    errno.ELOOP: "A link on that path leads back to itself. Correct or remove it.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"harness.{_COMMANDS[cmd_name]}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest


def _refuse_repeats(ctx: click.Context, words: list[str]) -> None:
    """Click would keep the last value of an option, and silently drop the others."""
    _, rest, given = ctx.command.make_parser(ctx).parse_args(words.copy())
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            raise click.UsageError(f"{option.opts[0]} takes one value. Give it once.", ctx)
    if isinstance(ctx.command, click.Group) and rest and (inner := ctx.command.get_command(ctx, rest[0])):
        _refuse_repeats(click.Context(inner, ctx, rest[0], resilient_parsing=True), rest[1:])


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
    except ModuleNotFoundError as error:
        _report(
            f"Error: This needs {error.name}, which is not installed. Install the whole harness with pip."
        )
    except Exception as error:
        # Before Python 3.13, pathlib wraps the error of a loop of links.
        cause = error.__context__ if isinstance(error, RuntimeError) else None
        if isinstance(cause, OSError) and cause.errno == errno.ELOOP:
            say(_about(cause))
        elif isinstance(error, OSError):
            say(_about(error))
        else:
            import traceback

            _report(f"{traceback.format_exc()}This is a fault in the harness. Please report it.")
    return 2


def _about(error: OSError) -> str:
    remedy = _REMEDIES.get(error.errno or 0, "Check that path.")
    place = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str | bytes | Path) else ""
    return f"Error: {error.strerror or error}{place}. {remedy}"


def _report(message: str) -> None:
    """An error may quote a log or a line of a file."""
    from harness.system.redaction import clean

    say(*clean([message]))
