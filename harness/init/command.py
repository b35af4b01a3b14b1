"""`harness init`."""

import click


@click.command("init")
@click.option(
    "--kind",
    type=click.Choice(["python", "cargo", "cmake", "npm", "go"]),
    help="Which, if there are several.",
)
@click.option(
    "--adapter/--no-adapter", default=True, help="Without one, only the project's own benchmarks run."
)
@click.option("--action", metavar="OWNER/REPO@COMMIT", help="Where the workflows get the harness.")
@click.option("--workflows/--no-workflows", default=True, help="Write the GitHub workflows too.")
def command(kind: str | None, action: str | None, workflows: bool, adapter: bool) -> None:
    """Set up a Python, Cargo, CMake, npm or Go project.

    Writes harness.toml for the project in or under this folder, an adapter to complete, and the GitHub
    workflows that check each pull request. No file is overwritten.

    \b
    Example:
      harness init && harness compare HEAD~1 HEAD
    """
    from harness.init.setup import set_up

    setup = set_up(kind, action, workflows, adapter)
    if setup.found:
        click.echo(f"Found {setup.found.about} in {setup.found.folder}/")
    for other in setup.others:
        click.echo(
            f"Left out {other.about} in {other.folder}/ (there, run `harness init --kind {other.kind}`)"
        )
    for name in setup.written:
        click.echo(f"Wrote {name}")
    for name in setup.kept:
        click.echo(f"Kept {name}, which was there already")
    if setup.coverage:
        click.echo("\n".join(["", *setup.coverage]))
    click.echo("\nNext:")
    for number, step in enumerate(setup.steps, 1):
        click.echo(f"  {number}. {step}")
