"""From a point's two comparisons to the entries that are stored."""

from collections.abc import Iterator

from harness.comparison.model import Comparison, Row
from harness.history.records import PairedRatio, RecordEntry

_SAME = PairedRatio("unchanged", 1.0, 1.0, 1.0)


def entries_of(to_parent: Comparison | None, to_anchor: Comparison) -> list[RecordEntry]:
    """`to_parent` is None where the parent has the same code."""
    anchor_rows = dict(_rows(to_anchor))
    parent_rows = dict(_rows(to_parent)) if to_parent else {}
    cases = {case.name: case for found in (to_anchor, to_parent) if found for case in found.run.cases}
    digests = _digests(to_parent, to_anchor)
    entries = []
    for key, row in (anchor_rows | parent_rows).items():
        anchor, case = anchor_rows.get(key), cases[row.name]
        unmeasured = _SAME if to_parent is None and row.head is not None else None
        assumed = any(series.assumed for series in case.series if series.metric == row.metric)
        entries.append(
            RecordEntry(
                name=row.name,
                workload=case.hash or case.context.get("benchmarks", ""),
                own=not case.hash,
                metric=row.metric,
                unit=row.unit,
                better=row.better,
                assumed=assumed,
                threshold=row.threshold,
                value=_rounded(row.head),
                parent=_change(parent_rows[key]) if key in parent_rows else unmeasured,
                anchor=_change(anchor) if anchor else None,
                # An unexplained fall is a suspect too, but no further measuring would settle it.
                wide=any(each.wide or (each.suspect and not assumed) for each in (row, anchor) if each),
                digests=digests.get(row.name),
            )
        )
    return sorted(entries, key=lambda entry: entry.name)


def _rows(comparison: Comparison) -> Iterator[tuple[tuple[str, str], Row]]:
    for row in comparison.rows:
        if not (row.unreached or row.verdict == "unsupported"):
            yield (row.name, row.metric), row


def _digests(to_parent: Comparison | None, to_anchor: Comparison) -> dict[str, tuple[str, str, str]]:
    parents = (
        {case.name: case.digests[0] for case in to_parent.run.cases if case.digests} if to_parent else {}
    )
    found = {
        case.name: (case.digests[0], parents.get(case.name, case.digests[-1]), case.digests[-1])
        for case in to_anchor.run.cases
        if case.digests
    }
    return {name: digests for name, digests in found.items() if len(set(digests)) > 1}


def _change(row: Row) -> PairedRatio:
    return PairedRatio(row.verdict, *map(_rounded, (row.ratio, *(row.interval or (None, None)))))


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.5g}")
