"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from harness.interface.arguments import make_request as make_request

Function = TypeVar("Function", bound=Callable[..., Any])


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # as from a variable that is not set; it would mean the working directory
            self.fail("it is empty. Give a path.", param, ctx)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path)


def together(*options: Callable[[Function], Function]) -> Callable[[Function], Function]:
    def apply(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


config = click.option("--config", type=PATH, metavar="FILE", help="Read this instead of harness.toml.")

selection = together(
    click.option("--suite", "suites", multiple=True, metavar="NAME", help="A suite, or its TOML file."),
    click.option("--filter", "filters", multiple=True, metavar="GLOB", help="Only cases with such a name."),
    click.option("--model", metavar="FILE|HUB_ID", help="Run the suite `custom` on this tokenizer."),
    config,
)

measurement = together(
    selection,
    click.option("--corpus", type=PATH, metavar="FILE", help="Use these texts: lines, JSON or CSV."),
    click.option("--threshold", metavar="PERCENT", help="The smallest change that counts.  [default: 2%]"),
    click.option(
        "--budget",
        metavar="TIME",
        help="A bound on the time, besides builds and downloads. A comparison has none by default.",
    ),
    click.option(
        "--size", type=click.Choice(["pr", "full"]), default="pr", help="A sample, or all the text."
    ),
    click.option("--python", metavar="VERSION|PATH", help="The interpreter that engines run on."),
)

overrides = together(
    click.option("--base", multiple=True, metavar="KEY=VALUE", help="Set model, python, with or env.NAME."),
    click.option("--head", multiple=True, metavar="KEY=VALUE", help="Likewise for head."),
)

html = click.option("--html", type=PATH, metavar="FILE", help="Also write the HTML report.")
accept = click.option("--accept", multiple=True, metavar="GLOB", help="These cases changed on purpose.")


def formats(*names: str) -> Callable[[Function], Function]:
    return click.option("--format", "format_", type=click.Choice(names), default=names[0], show_default=True)
