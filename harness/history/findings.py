"""What happened in one series: steps, creep, changed output and failures."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from harness.comparison.follow_up import FollowUp
from harness.comparison.model import BLOCKING, Verdict
from harness.history.faults import onsets
from harness.history.model import HistoryFinding, Observation, Trend
from harness.history.records import Point
from harness.history.series import comparable
from harness.stats.trends import drifts, lasting_steps

_ERRORS_IN_INTERVAL = 2 * 2.33  # from end to end
_KINDS = {"failed": "failure", "output-changed": "output", "regressed": "step"}


def find_changes(
    trend: Trend, case: Sequence[Trend], points: Sequence[Point], strays: Collection[int]
) -> list[HistoryFinding]:
    """`case` has all the case's metrics. `strays` are anchors that lie on another line of commits."""
    findings = [
        _finding(
            trend, seen, points[start], points[stop], _KINDS[verdict], start == seen.parent, verdict=verdict
        )
        for verdict, start, stop, seen in onsets(trend, case, strays)
        if verdict != "regressed" or start != seen.parent  # which is a step like any other
    ]
    for number, segment in enumerate(comparable(trend.segments)):
        findings += _moves(trend, segment, points, number == 0 and segment[0].anchor not in strays)
    return findings


def _moves(
    trend: Trend, segment: list[Observation], points: Sequence[Point], from_anchor: bool
) -> Iterator[HistoryFinding]:
    samples = [sample for sample in segment if sample.entry.value is not None]
    if not samples:
        return
    first = samples[0]
    # Index 0 is the anchor itself, whose level is known exactly.
    starts = from_anchor and first.level is not None and first.anchor < first.position
    positions = [first.anchor, *(sample.position for sample in samples)]
    levels = np.log([1.0 if starts else math.nan, *(sample.level or math.nan for sample in samples)])
    widths = [(sample.high or 1.0) / (sample.low or 1.0) for sample in samples]
    errors = np.log([1.0, *widths]) / _ERRORS_IN_INTERVAL
    gaps = [index for index, sample in enumerate(samples, 1) if sample.parent != positions[index - 1]]
    claims = {
        index: math.log(change.ratio) if change.ratio and change.ratio > 0 else math.inf
        for index, sample in enumerate(samples, 1)
        if (change := sample.entry.parent) and change.verdict in ("regressed", "improved")
    }
    steps = lasting_steps(levels, claims, gaps)
    for sample in (samples[index - 1] for index in steps):
        change = sample.entry.parent
        assert change is not None
        interval = (change.low, change.high) if change.low and change.high else None
        ends = points[sample.parent], points[sample.position]
        yield _finding(
            trend, sample, *ends, "step", verdict=change.verdict, ratio=change.ratio, interval=interval
        )

    threshold = math.log1p(trend.threshold or 0.0)
    for start, stop in pairwise([0, *steps, len(levels)]):
        known = start + np.flatnonzero(np.isfinite(levels[start:stop]))
        # Across a gap, no comparison with a parent could have seen the change.
        for drift in drifts(levels[known], errors[known], threshold, lone_last=stop - 1 in gaps):
            before, after = known[drift.start], known[drift.stop]
            worse = (drift.change > 0) == (first.entry.better == "lower")
            fell: Verdict = "inconclusive" if trend.latest.entry.assumed else "improved"
            yield _finding(
                trend,
                samples[after - 1],
                points[positions[before]],
                points[positions[after]],
                "step" if after == before + 1 else "creep",
                verdict="regressed" if worse else fell,
                ratio=math.exp(drift.change),
                # The parent's own comparison saw no step, so no one commit is blamed for it.
                blame=False,
            )


def _finding(
    trend: Trend, seen: Observation, after: Point, at: Point, kind: Any, blame: bool = True, **figures: Any
) -> HistoryFinding:
    exact = blame and (bool(at.package) or at.depth == after.depth + 1)
    finding = HistoryFinding(
        kind=kind, name=trend.name, metric=trend.metric, after=after, at=at, exact=exact, **figures
    )
    base, head = (f"{point.package}=={point.id}" if point.package else point.label for point in (after, at))
    follow_up = FollowUp(base, head, trend.name, trend.metric, seen.options)
    if finding.verdict not in BLOCKING:
        finding.command = follow_up.compare()
    elif kind == "creep" or (kind == "step" and exact and not at.package):
        # A search would add nothing: the commit is known, or there is no one commit.
        finding.command = ("" if seen.entry.own else follow_up.explain()) or follow_up.compare()
    else:
        finding.command = follow_up.bisect()
    return finding
