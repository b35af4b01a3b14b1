"""`harness list`."""

from pathlib import Path

import click

from harness.interface import options, output


@click.command("list")
@options.selection
@click.option("--engines", is_flag=True, help="List the engines instead.")
def command(
    suites: tuple[str, ...], filters: tuple[str, ...], model: str | None, config: Path | None, engines: bool
) -> None:
    """List the cases, or the engines.

    With a [command] table, the working tree is built and its benchmarks are run once.

    \b
    Examples:
      harness list --filter '*/decode*'
      harness list --engines
    """
    from harness.render.terminal import aligned, paragraphs
    from harness.settings.config import find_project
    from harness.sides.engines import engine_folders, read_engine
    from harness.workloads.selection import select_cases

    project = find_project(config)
    rows = []
    if engines:
        for name, folder in engine_folders(project).items():
            recipe = read_engine(folder).recipe
            rows.append([name, recipe.version, recipe.description])
    else:
        from harness.pipeline.request import Request
        from harness.pipeline.routes import split

        for route in split(Request(project=project, suites=suites, filters=filters, model=model)):
            if route.project.config.command and not suites and not model:
                from harness.pipeline.own_benchmarks import list_own

                for own in list_own(route):
                    rows.append(
                        [own.name, ", ".join(series.metric for series in own.series) or "failed", "", ""]
                    )
            else:
                for name, case in select_cases(route.project, suites, route.filters, model).items():
                    rows.append([name, case.operation, case.cache, "threaded" * case.threaded])
    output.emit(paragraphs([aligned(rows)]))
