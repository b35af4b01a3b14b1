"""`harness github`: the steps of the GitHub action."""

from pathlib import Path

import click

from harness.interface import options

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
    """Fetch the labels, commits, submodules and LFS files, and name the cache and the artifact.

    \b
    Example:
      harness github prepare --shard 1/3
    """
    from harness.github import check

    check.prepare(name, shard)


@command.command("check")
@_folder
@click.option("--arguments", default="", help="More options for `harness compare`, quoted as in a shell.")
@click.option("--accepted", help="The output `accepted` of `prepare`. By default, the event's labels.")
@_shard
def measure(folder: Path, arguments: str, accepted: str | None, shard: str) -> int:
    """Compare the commit with its base. Write the job summary, and the report into FOLDER.

    \b
    Example:
      harness github check report --arguments "--suite gpt2 --budget 60s"
    """
    from harness.github import check

    return check.measure(folder, arguments, shard, accepted)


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
    with api.of_job() as github:
        click.echo(comment(github, run, name))


@command.command()
@click.option("--workflow", default="harness.yml", help="The file of the workflow that compares.")
def label(workflow: str) -> None:
    """Run the check again, after a label that accepts a change was added or removed.

    \b
    Example:
      harness github label --workflow harness.yml
    """
    from harness.github import api, job, labels

    with api.of_job() as github:
        click.echo(labels.check_again(github, job.event(), workflow))


@command.command()
def shrink() -> None:
    """Before the cache is saved, remove all but the compiler output and data that fit its bound.

    \b
    Example:
      HARNESS_CACHE_GB=1 harness github shrink
    """
    from harness.github import saved_cache

    saved_cache.shrink()
