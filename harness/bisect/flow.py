"""`harness bisect`: from two ends to the commit or release between them that made a case worse."""

import glob
from collections.abc import Sequence

from msgspec import structs

from harness.bisect.conclusion import conclude, no_difference
from harness.bisect.model import Bisection, Candidate, OtherSymptom
from harness.bisect.probing import Prober
from harness.bisect.search import Search
from harness.bisect.symptom import Symptom, symptoms
from harness.comparison.follow_up import FollowUp
from harness.comparison.model import Row
from harness.errors import HarnessError, suggestion
from harness.pipeline import lineage, routes
from harness.pipeline.request import Request
from harness.render.wording import describe_row
from harness.rounds.budget import OutOfTime
from harness.runs.model import ALL_METRICS, ASPECTS, OUTPUT
from harness.sides.git import find_commit, subject
from harness.sides.words import Release, Revision, Worktree, parse_side, repository_of
from harness.system import cache
from harness.system.progress import say

Stop = Revision | Release | Worktree
_OTHERS = 3


def bisect(good: str, bad: str, request: Request, metric: str | None = None) -> Bisection:
    if not routes.has_own_benchmarks(request):
        request.cases()  # a mistyped filter should not wait for the builds
        if metric and metric not in ALL_METRICS:
            raise HarnessError(f"There is no metric '{metric}'. {suggestion(metric, ALL_METRICS)}")
    line = _line(good, bad, request)
    prober = Prober(request, line[-1])
    for end in (line[0], line[-1]):
        if failure := prober.built(end, request).failure:
            raise HarnessError(f"{failure}\nBoth ends must build. Choose another, or an older --python.")
    try:
        bisection = _along(line, prober, request, metric)
    except OutOfTime:
        raise HarnessError("The budget ended before the two ends were compared. Raise --budget.") from None
    bisection.probes = prober.probes
    cache.trim()
    return bisection


def _line(good: str, bad: str, request: Request) -> list[Stop]:
    project = request.project
    line: list[Stop]
    match parse_side(good, project), parse_side(bad, project):
        case Release() as start, Release() as end:
            line = [*lineage.releases_between(start, end, request)]
        case Revision() as first, Revision() as last:
            line = [*lineage.commits_between(repository_of(project, good), first.commit, last.commit)]
        case Revision() as first, Worktree() as worktree:
            repository = repository_of(project, good)
            tip = find_commit(repository, "HEAD") or first.commit
            line = [*lineage.commits_between(repository, first.commit, tip), worktree]
        case _:
            raise HarnessError(
                f"Nothing lies between '{good}' and '{bad}'. Give two revisions, or two PACKAGE==VERSION."
            )
    if len(line) < 2:
        raise HarnessError(f"'{good}' and '{bad}' are the same. Give the last good one, then a bad one.")
    return line


def _along(line: Sequence[Stop], prober: Prober, request: Request, metric: str | None) -> Bisection:
    rows = _compare_ends(line, prober, request, metric)
    flagged = symptoms(rows, metric)
    good, bad = line[0], line[-1]
    if not flagged:
        return no_difference(good.label, bad.label, rows, metric)
    symptom = Symptom(flagged[0])
    say(f"{describe_row(symptom.row)}. {len(line) - 1} could be the cause.")
    search = Search(len(line), lambda a, b: prober.read(symptom, line[a], line[b]), symptom.smallest)
    result = search.run()

    before, after = line[result.start], line[result.stop]
    candidates = [_candidate(stop, request) for stop in line[result.start : result.stop + 1]]
    bisection = conclude(result, symptom.row, candidates[0], candidates[1:])
    if result.kind == "step":
        bisection.confirmation = symptom.own_row(prober.comparisons[before, after].rows)
    narrowed = _follow_up(before, after, symptom.row, request)
    if result.kind in ("step", "gradual"):
        explain = narrowed.explain() if symptom.row.verdict == "regressed" else ""
        bisection.commands = ({"explain": explain} if explain else {}) | {"reproduce": narrowed.compare()}
    else:
        bisection.commands = {"bisect": narrowed.bisect()}
    if bisection.outcome == "found":
        bisection = _within_merge(before, after, bisection, prober, request) or bisection
    bisection.others = [
        OtherSymptom(row, [_follow_up(good, bad, row, request).bisect()]) for row in flagged[1 : 1 + _OTHERS]
    ]
    return bisection


def _follow_up(base: Stop, head: Stop, row: Row, request: Request) -> FollowUp:
    return FollowUp(base.label, head.label, row.name, row.metric, request.options())


def _compare_ends(line: Sequence[Stop], prober: Prober, request: Request, metric: str | None) -> list[Row]:
    """Counting memory is slow, so it waits until time and output have shown nothing."""
    stages: list[Sequence[str]] = [(OUTPUT, *ASPECTS["time"]), ASPECTS["memory"]]
    if metric:
        stages = [[metric]]
    elif routes.has_own_benchmarks(request, line):
        stages = [ALL_METRICS]
    rows: list[Row] = []
    for metrics in stages:
        if not symptoms(rows, metric):
            rows += prober.compare(line[0], line[-1], request, metrics).rows
    return rows


def _within_merge(
    before: Stop, merge: Stop, found: Bisection, prober: Prober, request: Request
) -> Bisection | None:
    """A merge is the culprit itself only if the branch that it brought in shows no culprit."""
    if not (isinstance(before, Revision) and isinstance(merge, Revision) and found.ends):
        return None
    repository = repository_of(request.project, merge.label)
    parents = lineage.parents(repository, merge.commit)
    if before.commit not in parents:
        found.notes.append(f"The search went backwards here: {before.label} cured what {merge.label} has.")
        return None
    request = structs.replace(request, filters=(glob.escape(found.ends.name),))
    for tip in parents:
        fork = lineage.fork_point(repository, before.commit, tip)
        if tip == before.commit or fork in (None, tip):
            continue
        branch = lineage.commits_between(repository, fork, tip)
        try:
            inner = _along(branch, prober, request, found.ends.metric)
        except OutOfTime:
            found.notes.append("This is a merge, and the budget ended before its branch was searched.")
            return None
        if inner.outcome in ("found", "range"):
            inner.notes.append(f"It came in with the merge {merge.label}.")
            return structs.replace(inner, ends=found.ends)
    return None


def _candidate(stop: Stop, request: Request) -> Candidate:
    if isinstance(stop, Revision):
        about = subject(repository_of(request.project, stop.label), stop.commit)
        return Candidate(stop.commit, stop.label, about)
    return Candidate(stop.version if isinstance(stop, Release) else stop.label, stop.label)
