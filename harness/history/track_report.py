"""What `harness track` says once it has recorded."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from harness.comparison.model import BLOCKING
from harness.history.analysis import analyse, summary
from harness.history.records import Record, load_records
from harness.history.report import finding_lines, worst_first
from harness.phrases import cause, counted, first_of
from harness.render.terminal import paragraphs
from harness.render.wording import printable
from harness.runs.cleaning import cleaned


def is_measured(records: Sequence[Record]) -> bool:
    nothing = records and all(record.failure for record in records)
    return not nothing and all(record.complete for record in records)


def track_text(made: Sequence[tuple[Record, Path | None]], folder: Path, options: Sequence[str]) -> str:
    """`options` lead `harness history` to the folder."""
    if not made:
        return "Nothing was left to record.\n"
    records = [record for record, _ in made]
    package, tracked = records[0].point.package, {record.point.id for record in records}
    # Without a clone the newest records choose the line of commits, and these are the newest.
    history = analyse(cleaned([record for record in load_records(folder) if record.point.package == package]))
    findings = worst_first(finding for finding in history.findings if finding.at.id in tracked)
    decided = not any(record.failure or not record.complete or _undecided(record) for record in records)
    found = summary(findings) or ("No change found" if decided and not history.doubts else "No verdict")
    command = shlex.join(["harness", "history", *options, *(["--package", package] if package else [])])
    blocks = [
        [f"{found} in {counted(len(records), 'new release' if package else 'new commit')}."],
        finding_lines(findings[0]) if findings else history.doubts,
        ["For the whole history:", f"    {command}"],
        [_describe(*each) for each in made],
    ]
    return printable(paragraphs(blocks))


def _undecided(record: Record) -> list[str]:
    return [f"{entry.name} {entry.metric} undecided" for entry in record.entries if entry.wide]


def _describe(record: Record, path: Path | None) -> str:
    flagged = [
        f"{entry.name} {entry.metric} {entry.parent.verdict}"
        for entry in record.entries
        if entry.parent and entry.parent.verdict in (*BLOCKING, "improved", "removed")
    ]
    said = first_of(flagged or _undecided(record), 3)
    if record.failure:
        said = f"not measured: {cause(record.failure)}"
    elif not record.complete:
        said = f"incomplete: track it again, or raise --budget. {said}"
    kept = path.name if path else "as recorded before"
    return f"{record.point.label}  {said.strip() or 'nothing flagged'}  ({kept})"
