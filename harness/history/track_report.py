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


def conclude_tracking(
    made: Sequence[tuple[Record, Path | None]], folder: Path, options: Sequence[str], whole: bool
) -> tuple[str, int]:
    """The report and the exit status. `options` lead `harness history` to the folder.

    It is not `whole` if an error left some commit without a record.
    """
    if not made:
        return "Nothing was left to record.\n", 0
    records = [record for record, _ in made]
    package, tracked = records[0].point.package, {record.point.id for record in records}
    # Without a clone the newest records choose the line of commits, and these are the newest.
    history = analyse(cleaned([record for record in load_records(folder) if record.point.package == package]))
    findings = worst_first(finding for finding in history.findings if finding.at.id in tracked)
    doubts = history.doubts if history.points[-1].id in tracked else []
    measured = all(record.complete for record in records) and not all(record.failure for record in records)
    regressed = any(finding.verdict in BLOCKING for finding in findings)
    status = 0 if whole and measured and (regressed or not doubts) else 2
    found = summary(findings) or ("No verdict" if status else "No change found")
    command = shlex.join(["harness", "history", *options, *(["--package", package] if package else [])])
    blocks = [
        [f"{found} in {counted(len(records), 'new release' if package else 'new commit')}."],
        finding_lines(findings[0]) if findings else [],
        doubts,
        ["For the whole history:", f"    {command}"],
        [_describe(*each) for each in made],
    ]
    return printable(paragraphs(blocks)), status


def _describe(record: Record, path: Path | None) -> str:
    flagged = [
        f"{entry.name} {entry.metric} {entry.parent.verdict}"
        for entry in record.entries
        if entry.parent and entry.parent.verdict in (*BLOCKING, "improved", "removed")
    ]
    undecided = [f"{entry.name} {entry.metric} undecided" for entry in record.entries if entry.wide]
    said = first_of(flagged or undecided, 3)
    if record.failure:
        said = f"not measured: {cause(record.failure)}"
    elif not record.complete:
        said = f"incomplete: track it again, or raise --budget. {said}"
    kept = path.name if path else "as recorded before"
    return f"{record.point.label}  {said.strip() or 'nothing flagged'}  ({kept})"
