"""`harness track`: measuring commits or releases against their parents and an anchor, and recording them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from harness.comparison.model import Comparison
from harness.environments.accidents import Accident, accident_in
from harness.errors import HarnessError
from harness.history import tracked
from harness.history.entries import entries_of
from harness.history.records import Record, read_records, save_record
from harness.history.tracked import Tracked
from harness.pipeline import lineage, pairs, routes
from harness.pipeline.request import Request
from harness.runs.cleaning import cleaned
from harness.runs.model import OUTPUT
from harness.sides.git import find_commit
from harness.sides.words import repository_of
from harness.system import cache
from harness.system.progress import say

_LOOK_BACK = 20  # for a parent that works
_KEPT_LOG = 2000


def track(
    words: Sequence[str],
    request: Request,
    folder: Path,
    *,
    anchor_word: str | None = None,
    catch_up: int = 0,
    again: bool = False,
) -> Iterator[tuple[Record, Path | None]]:
    """Each record is saved as soon as it is made, so a run that is cut off loses only one.

    One that tells nothing new is not saved, and has no path.
    """
    sides = tracked.expand(words or ["HEAD"], request)
    package = tracked.package_of(sides[0])
    records, problems = read_records(folder)
    for problem in problems:
        say(problem)
    records = [record for record in records if record.point.package == package]
    sides = tracked.unrecorded_before(sides[0], records, catch_up, request) + sides
    plan = "+".join(map(_plan, routes.split(request, sides)))
    folder.mkdir(parents=True, exist_ok=True)
    recorder = _Recorder(request, [*(tracked.side_of(record.point) for record in records), *sides], plan)
    anchor = tracked.parse_tracked(anchor_word, request) if anchor_word else _pinned(records, request)
    if anchor and tracked.package_of(anchor) != package:
        raise HarnessError(
            f"The anchor {anchor.label} is not of the history that is tracked. Choose one that is."
        )

    earlier = [
        record
        for record in records
        if record.complete and record.plan == plan and not again
        if record.failure or not (anchor_word and anchor) or record.anchor.id == lineage.identity(anchor)
    ]
    done = {record.point.id for record in earlier if not record.failure}
    # The cause may have been that machine's, such as a missing compiler, so these are tried again.
    failed = {record.point.id for record in earlier} - done
    if recorded := sum(lineage.identity(side) in done or lineage.identity(side) in failed for side in sides):
        say(f"{recorded} of {len(sides)} are already recorded. --again measures them anew.")
    accidents = []
    for side in (side for side in sides if lineage.identity(side) not in done):
        try:
            record = recorder.record(side, anchor)
        except Accident as error:
            accidents.append(error)  # it gets no record, so the next run tries it again
            continue
        if not record.failure:
            anchor = tracked.side_of(record.anchor)
        record = cleaned(record)
        record.failure = record.failure[-_KEPT_LOG:]
        yield record, None if record.failure and record.point.id in failed else save_record(record, folder)
        cache.trim()
    if accidents:
        raise accidents[0]


def _plan(request: Request) -> str:
    config = request.project.config
    if config.command:
        return cache.key_of(config.command, sorted(request.filters), request.interpreter())
    return cache.key_of(sorted(workload.hash for workload in request.workloads()), request.interpreter())


def _pinned(records: Sequence[Record], request: Request) -> Tracked | None:
    """The anchor that was used last, of those that a force-push has not taken from this clone."""
    for anchor in dict.fromkeys(record.anchor for record in reversed(records) if not record.failure):
        if anchor.package or find_commit(repository_of(request.project, "HEAD"), anchor.id):
            return tracked.side_of(anchor)
        say(f"The anchor {anchor.label} is not in this clone, so another takes its place.")
    return None


def _only_checked(comparison: Comparison) -> bool:
    """Whether its cases have no figures to give, and ran."""
    cases = comparison.run.cases
    return all(case.metric == OUTPUT for case in cases) and any(case.digests for case in cases)


class _Recorder:
    def __init__(self, request: Request, known: Sequence[Tracked], plan: str) -> None:
        self._request = request
        self._known = known
        self._plan = plan
        self._unusable: set[Tracked] = set()

    def record(self, side: Tracked, anchor: Tracked | None) -> Record:
        """With no anchor yet, the parent becomes it."""
        request = self._request
        point = tracked.point_of(side, request)
        created = datetime.now(UTC).isoformat(timespec="milliseconds")
        record = Record(point=point, parent=point, anchor=point, plan=self._plan, created=created)
        head = self._build(side)
        if head.failure:
            self._unusable.add(side)
            record.failure = head.failure
            return record

        parent, to_parent = self._against_parent(side, head)
        anchor = anchor or parent
        to_anchor = to_parent if anchor == parent else None
        if to_anchor is None:
            base = self._build(anchor)
            if base.failure:
                raise HarnessError(f"{base.failure}\nThat is the anchor. Pin one that builds with --anchor.")
            to_anchor = pairs.compare_built(base, head, request)
        record.parent, record.anchor = (tracked.point_of(other, request) for other in (parent, anchor))
        rows = [row for found in (to_parent, to_anchor) if found for row in found.rows]
        # A worker that the machine killed, or that met a full disk, says nothing of the commit.
        spoilt = {
            row.name: f"{row.detail}\n{remedy}"
            for row in rows
            if row.detail and (remedy := accident_in(row.detail, "benchmark"))
        }
        record.entries = [entry for entry in entries_of(to_parent, to_anchor) if entry.name not in spoilt]
        record.machine, record.options = to_anchor.run.machine, to_anchor.run.options
        record.complete = not spoilt and not any(row.unreached for row in rows)
        if not any(entry.value is not None for entry in record.entries) and not _only_checked(to_anchor):
            if spoilt:
                raise Accident(f"{side.label} could not be measured here:\n{next(iter(spoilt.values()))}")
            record.failure = next((row.detail for row in rows if row.detail), "No case ran.")
        return record

    def _build(self, side: Tracked) -> pairs.Built:
        return pairs.build(side, self._known[-1], self._request)

    def _against_parent(self, side: Tracked, head: pairs.Built) -> tuple[Tracked, Comparison | None]:
        """The nearest predecessor that works, so that a change made while all was broken is still seen."""
        for parent in tracked.predecessors(side, self._known, _LOOK_BACK, self._request):
            base = None
            if parent not in self._unusable:
                with suppress(Accident):
                    base = self._build(parent)
            if base is None or base.failure:
                self._unusable.add(parent)
                continue
            if pairs.same_code(base, head, self._request):
                return parent, None
            comparison = pairs.compare_built(base, head, self._request)
            if any(case.outcomes[0].state != "failed" for case in comparison.run.cases):
                return parent, comparison
            self._unusable.add(parent)
        return side, None
