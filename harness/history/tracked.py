"""Which commits or releases `harness track` is asked to record, and what comes before each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.errors import HarnessError
from harness.history.records import Point, Record
from harness.pipeline import lineage
from harness.pipeline.request import Request
from harness.sides.git import git, is_shallow, subject
from harness.sides.words import Release, Revision, parse_side, repository_of

Tracked = Revision | Release


def parse_tracked(word: str, request: Request) -> Tracked:
    side = parse_side(word, request.project)
    if isinstance(side, Release):
        return lineage.release(canonicalize_name(side.package), str(lineage.version_of(side)))
    if not isinstance(side, Revision):
        raise HarnessError(f"'{word}' has no place in a history. Give a commit, or PACKAGE==VERSION.")
    if is_shallow(_repository(request)):
        raise HarnessError("A shallow clone cannot place a commit in history. Run `git fetch --unshallow`.")
    return lineage.revision(side.commit)


def expand(words: Sequence[str], request: Request) -> list[Tracked]:
    """Oldest first. As in git, `A..B` leaves out the commit A; a range of releases has both its ends."""
    places: dict[Tracked, int] = {}  # a commit's depth
    for word in words:
        start, dots, end = word.partition("..")
        first = parse_tracked(start if dots else word, request)
        if isinstance(first, Release):
            last = (
                parse_tracked(end if "==" in end else f"{first.package}=={end}", request) if dots else first
            )
            assert isinstance(last, Release)
            places |= dict.fromkeys(lineage.releases_between(first, last, request), 0)
        else:
            line = _range(first, parse_tracked(end or "HEAD", request), word, request) if dots else [first]
            depth = _depth(line[0], request)
            places |= {commit: depth - back for back, commit in enumerate(line)}
    if len(set(map(package_of, places))) > 1:
        raise HarnessError(
            "Commits, and each package's releases, are separate histories. Track one at a time."
        )
    return sorted(places, key=lambda s: lineage.version_of(s) if isinstance(s, Release) else places[s])


def package_of(side: Tracked) -> str:
    """The history that it belongs to. Commits have no package."""
    return side.package if isinstance(side, Release) else ""


def _depth(side: Revision, request: Request) -> int:
    return int(git(_repository(request), "rev-list", "--first-parent", "--count", side.commit, "--")) - 1


def _range(first: Revision, last: Tracked, word: str, request: Request) -> list[Revision]:
    """Newest first."""
    listed = ""
    if isinstance(last, Revision):
        listed = git(
            _repository(request), "rev-list", "--first-parent", f"{first.commit}..{last.commit}", "--"
        )
    if not listed:
        raise HarnessError(f"The range '{word}' holds no commit. Write it as OLDER..NEWER.")
    return list(map(lineage.revision, listed.split()))


def unrecorded_before(side: Tracked, records: Sequence[Record], most: int, request: Request) -> list[Tracked]:
    """The commits between the last recorded one and `side`, oldest first."""
    recorded = {record.point.id for record in records}
    missed: list[Tracked] = []
    for earlier in predecessors(side, [], most, request) if recorded else ():
        if lineage.identity(earlier) in recorded:
            break
        missed.append(earlier)
    return missed[::-1]


def predecessors(side: Tracked, known: Sequence[Tracked], most: int, request: Request) -> Iterator[Tracked]:
    """Nearest first: a commit's first parents, or the earlier releases among `known`."""
    if isinstance(side, Release):
        releases = {lineage.version_of(other): other for other in known if isinstance(other, Release)}
        earlier = sorted(
            (version for version in releases if version < lineage.version_of(side)), reverse=True
        )
        yield from (releases[version] for version in earlier[:most])
    else:
        options = ["--first-parent", "--skip=1", f"--max-count={most}"]
        yield from map(
            lineage.revision, git(_repository(request), "rev-list", *options, side.commit, "--").split()
        )


def point_of(side: Tracked, request: Request) -> Point:
    if isinstance(side, Release):
        return Point(side.version, package=side.package)
    repository = _repository(request)
    return Point(
        side.commit,
        depth=_depth(side, request),
        date=git(repository, "log", "-1", "--no-show-signature", "--format=%cI", side.commit, "--"),
        subject=subject(repository, side.commit),
    )


def side_of(point: Point) -> Tracked:
    return lineage.release(point.package, point.id) if point.package else lineage.revision(point.id)


def _repository(request: Request) -> Path:
    return repository_of(request.project, "A commit")
