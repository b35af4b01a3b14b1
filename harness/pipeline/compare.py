"""`harness compare`: from the words that name the sides to a run."""

import re
from collections.abc import Sequence

from msgspec import structs

from harness.errors import HarnessError
from harness.pipeline.request import Request
from harness.render.wording import printable
from harness.runs.model import Run
from harness.runs.shards import parse_shard
from harness.settings.config import Project
from harness.sides.default_branch import fork_point
from harness.sides.git import subject
from harness.sides.untouched import is_checkout_of
from harness.sides.words import Buildable, Recorded, Revision, Worktree, parse_side
from harness.system.progress import say
from harness.system.redaction import clean
from harness.workloads.selection import is_suite_file


def compare(
    words: Sequence[str], request: Request, shard: str | None = None, accept: Sequence[str] = ()
) -> Run:
    part = None if shard is None else parse_shard(shard)
    project = request.project
    sides = [parse_side(word, project) for word in words] if words[1:] else _with_worktree(words, project)
    recorded = [side for side in sides if isinstance(side, Recorded)]
    buildable = [side for side in sides if not isinstance(side, Recorded)]
    if recorded and buildable:
        raise HarnessError(
            f"'{recorded[0].label}' is recorded results, and '{buildable[0].label}' would be measured now, "
            "so they cannot be paired. Give two sides to measure, or two recorded ones."
        )
    # Each way has slow imports that the other does not need.
    if recorded:
        from harness.pipeline.recorded import compare_recorded

        changed = request.base or request.head
        if part or request.suites or request.model or request.corpus or request.only or changed:
            raise HarnessError(
                "--shard, --suite, --model, --corpus, --only, --base and --head do not apply to results. "
                "Use --filter."
            )
        return compare_recorded(recorded, request)
    if len(buildable) != 2:
        raise HarnessError("Two sides are measured at a time. Give BASE and HEAD, or use `harness run`.")
    return _measured(buildable, request, part, accept)


def _with_worktree(words: Sequence[str], project: Project) -> list[Buildable | Recorded]:
    """The side that was given, or else the point where the working tree left the default branch."""
    repository = project.repository
    base = _only_side(words[0], project) if words else None
    if repository is None:
        raise HarnessError(
            "This folder is not in a git repository, so there is no working tree to judge. Give two sides, "
            "as in `harness compare tokenizers==0.21.1 tokenizers==0.21.2`."
        )
    if base is None:
        commit, branch = fork_point(repository)
        title = subject(repository, commit)
        say(printable(*clean([f"Base is {commit[:10]} ({title}), where the working tree left {branch}."])))
        base = Revision(commit, commit)
    return [base, Worktree()]


def _only_side(word: str, project: Project) -> Buildable:
    try:
        side = parse_side(word, project)
    except HarnessError:
        if ends := re.fullmatch(r"([^.:]\S*?)\.{2,3}(\w\S*)", word):
            raise HarnessError(f"Give two sides, as in `harness compare {ends[1]} {ends[2]}`.") from None
        raise
    if isinstance(side, Recorded):
        raise HarnessError(
            f"'{word}' is recorded results, which cannot be paired with the working tree. Give two sides, "
            "as in `harness compare old.txt new.txt`; `harness report` shows a stored run."
        )
    return side


def _measured(
    sides: Sequence[Buildable], request: Request, part: tuple[int, int] | None, accept: Sequence[str]
) -> Run:
    from harness.pipeline.findings import Announcer
    from harness.pipeline.interrupted import mark_interrupted
    from harness.pipeline.measured import check_request, compare_measured, plan_pair, unmeasured
    from harness.rounds.watch import watching
    from harness.sides.gate import gated

    request = structs.replace(request, project=gated(request.project, sides, accept))
    if same := _checked_out(sides, request):
        plans = plan_pair(sides, request)
        check_request(plans, request)
        note = f"The working tree is identical to {same.commit[:10]}, so nothing was built or measured."
        return unmeasured(plans, note, part)
    with watching(Announcer(accept)) as watch:
        run = compare_measured(sides, request, part)
    run.options = [*run.options, *_selection(request)]
    if watch.interrupted:
        mark_interrupted(run)
    return run


def _checked_out(sides: Sequence[Buildable], request: Request) -> Revision | None:
    """The side that the other, the working tree, does not differ from in any way."""
    repository = request.project.repository
    if repository and Worktree() in sides and not (request.base or request.head):
        for side in sides:
            if isinstance(side, Revision) and is_checkout_of(repository, side.commit):
                return side
    return None


def _selection(request: Request) -> list[str]:
    """What chose the cases and bounded the time, for the command that repeats some of them."""
    given = [("--suite", suite) for suite in request.suites if not is_suite_file(suite)]
    given += [("--filter", glob) for glob in request.filters or ["*"]]
    given += [("--budget", f"{request.budget:.10g}s")] if request.budget else []
    return [word for pair in given for word in pair]
