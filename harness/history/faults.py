"""What has no level to follow: a changed output, a failure, and growth from zero."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from harness.comparison.model import Verdict
from harness.history.model import Observation, Trend
from harness.history.records import PairedRatio, RecordEntry
from harness.history.series import comparable
from harness.runs.model import OUTPUT


class Onset(NamedTuple):
    """It began after the position `start`, and no later than `stop`."""

    verdict: Verdict
    start: int
    stop: int
    seen: Observation


def onsets(trend: Trend, case: Sequence[Trend], strays: Collection[int]) -> Iterator[Onset]:
    """`case` has all the case's metrics. `strays` are anchors that lie on another line of commits."""
    reported: list[int] = []
    for segment in comparable(trend.segments):
        last: Observation | None = None
        for sample in _with_equal_outputs(segment, case) if trend.metric == OUTPUT else segment:
            found = []
            against_parent = _fault(sample.entry.parent)
            # Only the comparison with the anchor sees what happened among commits that were not recorded.
            since = last if last and last.anchor == sample.anchor else None
            start = since.position if since else sample.anchor
            if start < sample.parent and start not in strays and (unseen := _unseen(since, sample)):
                found.append(
                    Onset(unseen, start, sample.parent if against_parent else sample.position, sample)
                )
            if against_parent:
                found.append(Onset(against_parent, sample.parent, sample.position, sample))
            for onset in found:
                # A comparison that reaches back past a reported commit sees it again.
                if not any(onset.start < stop <= onset.stop for stop in reported):
                    reported.append(onset.stop)
                    yield onset
            last = sample


def _with_equal_outputs(segment: list[Observation], case: Sequence[Trend]) -> list[Observation]:
    """Where a case has figures, a record says nothing of an output that stayed the same."""
    workload = segment[0].entry.workload
    measured = {
        sample.position: sample
        for trend in case
        for samples in trend.segments
        for sample in samples
        if sample.entry.workload == workload and sample.entry.value is not None
    }
    samples = {
        position: structs.replace(sample, entry=structs.replace(sample.entry, parent=None, anchor=None))
        for position, sample in measured.items()
    } | {sample.position: sample for sample in segment}
    return [samples[position] for position in sorted(samples)]


def _fault(change: PairedRatio | None) -> Verdict | None:
    if change and (change.verdict in ("failed", "output-changed") or change == PairedRatio("regressed")):
        return change.verdict
    return None


def _unseen(since: Observation | None, sample: Observation) -> Verdict | None:
    """What began after `since`, or else after the anchor, and was already there in the sample's parent."""
    before, now = _fault(since.entry.anchor) if since else None, _fault(sample.entry.anchor)
    if since and since.entry.value is not None and sample.entry.anchor == PairedRatio("broken"):
        now = "failed"  # and the anchor never ran it
    if before != now and not _fault(sample.entry.parent):
        return now or (before if before == "output-changed" else None)  # changing back is a change too
    differs = "output-changed" in (now, _fault(sample.entry.parent))
    return (
        "output-changed" if differs and _digest_moved(since.entry if since else None, sample.entry) else None
    )


def _digest_moved(earlier: RecordEntry | None, entry: RecordEntry) -> bool:
    if not entry.digests:
        return False
    anchor, parent, _ = entry.digests
    if earlier and earlier.digests:
        # Unless the anchor gave the same both times, the output depends on chance or on the machine.
        return earlier.digests[0] == anchor and earlier.digests[2] != parent
    return parent != anchor and not (earlier and _fault(earlier.anchor))
