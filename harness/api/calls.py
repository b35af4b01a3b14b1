"""The functions that `import harness` offers. Each imports what is slow only when it runs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from harness.api.result import Result
from harness.errors import HarnessError as HarnessError
from harness.interface import arguments, output
from harness.interface.arguments import Aspect, Settings, Size, Word, Words
from harness.interface.process import in_own_process, public_errors

if TYPE_CHECKING:
    import pandas


def compare(
    *sides: Word,
    suite: Words = (),
    filter: Words = (),
    model: Word | None = None,
    corpus: Word | None = None,
    config: Word | None = None,
    threshold: str | None = None,
    budget: str | float | None = None,
    size: Size = "pr",
    python: Word | None = None,
    base: Settings = (),
    head: Settings = (),
    only: Aspect | Iterable[Aspect] = (),
    shard: str | None = None,
    accept: Words = (),
    format: output.Format | None = None,
    html: Word | None = None,
    out: Word | None = None,
) -> Result:
    """Say what got slower, hungrier or wrong, as `harness compare` does in the working directory.

    With no sides, the working tree is judged against the point where it left the default branch; with
    one, against that side. Each keyword is the command's option of that name, and one that can be
    repeated takes a list or a single value. `base` and `head` change one side's settings, as in
    `head={"with": "tokenizers==0.22.2"}`. The report is printed only if `format` is given.

    A regression is a result, whose `exit_status` is 1. `HarnessError` is raised where the command prints
    an error. An interrupt stores what is known, and is then raised.
    """
    aspects = arguments.words(only)
    arguments.check_choice("aspect", aspects, get_args(Aspect))
    arguments.check_choice("size", [size], get_args(Size))
    arguments.check_choice("format", arguments.words(format), output.FORMATS)
    work = partial(
        _compare,
        arguments.words(sides),
        arguments.optional(shard),
        arguments.words(accept),
        format,
        arguments.path("html", html),
        arguments.path("out", out),
        suites=arguments.words(suite),
        filters=arguments.words(filter),
        model=arguments.optional(model),
        corpus=arguments.path("corpus", corpus),
        config=arguments.path("config", config),
        threshold=arguments.optional(threshold),
        budget=arguments.optional(budget),
        size=size,
        python=arguments.optional(python),
        base=arguments.settings("base", base),
        head=arguments.settings("head", head),
        only=aspects,
    )
    return in_own_process(work)


def _compare(
    sides: tuple[str, ...],
    shard: str | None,
    accept: tuple[str, ...],
    format: output.Format | None,
    html: Path | None,
    out: Path | None,
    **measurement: Any,
) -> Result:
    from harness.comparison.judge import judge
    from harness.pipeline.compare import compare
    from harness.runs import store
    from harness.runs.cleaning import cleaned
    from harness.system.progress import say

    request = arguments.make_request(**measurement)
    output.prepare(html, out, sides, request)
    run = compare(sides, request, shard, accept)
    run.accepted = list(accept)
    run = cleaned(run)
    comparison = judge(run)
    try:
        # Result files are their own record.
        kept = store.keep_run(run, out) if run.paired or out else None
    finally:
        output.show(partial(output.render, comparison), format, html)
    if kept:
        say(f"Stored in {kept}")
    return Result(comparison, kept and kept.absolute())


def load(folder: Word, *shards: Word, accept: Words = ()) -> Result:
    """A stored run, judged again as `harness report` does. Several folders are the shards of one run."""
    from harness.comparison.judge import judge
    from harness.leaderboard.judge import leaderboard_of
    from harness.runs.cleaning import cleaned
    from harness.runs.shards import merge_shards
    from harness.runs.store import load_run

    with public_errors():
        run = merge_shards([load_run(Path(part)) for part in arguments.words([folder, *shards])])
        run.accepted = [*run.accepted, *arguments.words(accept)]
        run = cleaned(run)  # an earlier release may have stored it
        judged = leaderboard_of(run) if run.leaderboard else judge(run)
    return Result(judged, None if shards else Path(folder).absolute())


def load_history(
    results: Word | None = None,
    *,
    filter: Words = (),
    metric: Words = (),
    package: str | None = None,
    config: Word | None = None,
) -> pandas.DataFrame:
    """What `harness track` recorded, with the rows and columns of `harness history --format csv`.

    The frame's `attrs["notes"]` names any record that could not be read.
    """
    from harness.history.reading import read_history
    from harness.history.report import history_frame

    places = arguments.path("results", results), arguments.path("config", config)
    work = partial(read_history, *places, arguments.words(filter), arguments.words(metric), package)
    return history_frame(in_own_process(work))
