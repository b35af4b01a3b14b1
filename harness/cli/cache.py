"""`harness cache`."""

import click


@click.group("cache")
def command() -> None:
    """Show or clear the cache.

    HARNESS_CACHE sets its folder, and HARNESS_CACHE_GB its bound (10 by default).

    \b
    Example:
      harness cache size
    """


@command.command("dir")
def show_folder() -> None:
    """Print the cache's folder.

    \b
    Example:
      ls "$(harness cache dir)/runs"
    """
    from harness.system import cache

    click.echo(cache.root())


@command.command("size")
def show_size() -> None:
    """Print the size of each part, and the bound.

    \b
    Example:
      harness cache size
    """
    from harness.render.numbers import quantity
    from harness.system import cache

    sizes = {area: cache.size_of(cache.root() / area) for area in cache.AREAS}
    for name, size in (sizes | {"total": sum(sizes.values()), "bound": cache.limit()}).items():
        click.echo(f"{name:14}{quantity(size, 'byte'):>8}")


@command.command("clear")
@click.option("--runs", is_flag=True, help="Remove the stored runs too.")
def clear(runs: bool) -> None:
    """Remove downloads, environments and compiler output, except what a running command uses.

    \b
    Example:
      harness cache clear
    """
    from harness.system import cache
    from harness.system.progress import say

    if runs:
        cache.clear_runs()
    if left := cache.clear():
        say(f"A running command uses {left} of the entries, which stay. Clear again when it has ended.")
