"""`harness github`: the steps of the GitHub action."""

from pathlib import Path

import click

from harness.cli import options

_folder = click.argument("folder", type=options.PATH, callback=lambda _, __, path: path.absolute())
_name = click.option("--name", default="harness", help="Tells apart several checks in one workflow.")
_shard = click.option("--shard", default="", metavar="I/N", help="This job's share of the cases.")


@click.group("github")
def command() -> None:
    """The steps of the GitHub action. They read the runner's GITHUB_* variables.

    \b
    Example:
      harness github check "$RUNNER_TEMP/report"
    """


@command.command()
@_name
@_shard
def prepare(name: str, shard: str) -> None:
    """Fetch the commits that a shallow clone lacks, and name the cache and the artifact.

    \b
    Example:
      harness github prepare --shard 1/3
    """
    from harness.github import check

    check.prepare(name, shard)


@command.command("check")
@_folder
@click.option("--arguments", default="", help="More options for `harness compare`, quoted as in a shell.")
@_shard
def measure(folder: Path, arguments: str, shard: str) -> int:
    """Compare the commit with its first parent. Write the job summary, and the report into FOLDER.

    \b
    Example:
      harness github check report --arguments "--suite gpt2 --budget 60s"
    """
    from harness.github import check

    return check.measure(folder, arguments, shard)


@command.command()
@_folder
def merge(folder: Path) -> int:
    """Give one verdict, job summary and report for the shards that were downloaded into FOLDER.

    \b
    Example:
      harness github merge report
    """
    from harness.github import check

    return check.conclude(folder)


@command.command()
@_name
def comment(name: str) -> None:
    """From a `workflow_run` job, keep one comment on the pull request up to date.

    \b
    Example:
      harness github comment --name harness
    """
    from harness.errors import HarnessError
    from harness.github import api, job
    from harness.github.comment import comment

    run = job.event().workflow_run
    if run is None:
        raise HarnessError("This job was not started by another workflow. Trigger it on `workflow_run`.")
    settings = map(job.variable, ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN"))
    with api.connect(*settings) as client:
        click.echo(comment(api.Api(client), run, name))
