"""A comparison's findings in words, with the rows that share a cause told once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.comparison.model import Comparison, Row
from harness.phrases import counted
from harness.render import evidence, numbers, wording
from harness.render.document import Passage
from harness.runs.model import Difference

_SHORT = 20


class Cause(NamedTuple):
    """A failure or a change of output, and the rows that it shows in. The first is that of the example."""

    rows: list[Row]
    difference: Difference | None


def worst_finding(row: Row, comparison: Comparison, steps: Sequence[Passage]) -> Passage:
    for cause in causes(comparison.rows):
        if any(other is row for other in cause.rows):
            passage = cause_passage(cause, comparison)
            # The next step follows at once, and may give the same command.
            return (
                replace(passage, commands=()) if steps and steps[0].commands == passage.commands else passage
            )
    if _is_absence(row):
        alike = [other for other in comparison.rows if _absence_key(other) == _absence_key(row)]
        return _absence([row, *alike])
    base, head = (numbers.quantity(value, row.unit) for value in (row.base, row.head))
    lead = f"{wording.row_figures(row)}, from {base} to {head}."
    if row.verdict == "inconclusive":
        taken = counted(min(row.samples), "round" if comparison.run.paired else "sample")
        lead += f" {taken} could not tell a change from noise."
    return Passage(_title(row, wording.caveat(row)), [row.name], lead, verdict=row.verdict)


def causes(rows: list[Row]) -> list[Cause]:
    """One failed build fails every case with one log, and one wrong step changes the same field in many."""
    groups: dict[object, list[tuple[Row, Difference | None]]] = {}
    for row in rows:
        if first := row.difference:
            for cause, found in _by_cause(first).items():
                groups.setdefault((row.accepted, cause), []).append((row, found))
        elif row.verdict in ("failed", "broken") or row.lost:
            groups.setdefault(_absence_key(row), []).append((row, None))
    ordered = (sorted(group, key=lambda pair: _obscurity(pair[1])) for group in groups.values())
    return [Cause([row for row, _ in group], group[0][1]) for group in ordered]


def _by_cause(first: Difference) -> dict[object, Difference]:
    """A field is the same in an overflow window, and the keys of a saved file are one."""
    found_by_cause: dict[object, Difference] = {}
    for found in (first, *first.others):
        field = found.field.partition(": ")[0].removeprefix("overflowing.")
        found_by_cause.setdefault((field or found, found.crash), found)
    return found_by_cause


def _obscurity(found: Difference | None) -> tuple[bool, ...]:
    """The best example is from the user's own text, short, and needs no settings."""
    return (found.line is None, len(found.input) > _SHORT, bool(found.call)) if found else ()


def cause_passage(cause: Cause, comparison: Comparison) -> Passage:
    (row, *alike), found = cause
    detail = comparison.details.get(row.name)
    return Passage(
        _title(row, "accepted" * row.accepted),
        _names(cause.rows),
        lead=f"{evidence.gist(found)}{f' in {row.name}' * bool(alike)}, such as:" if found else "",
        facts=evidence.facts(found) if found else {},
        log="" if found else row.detail,
        commands=[detail.commands["reproduce"]] if detail and detail.commands else [],
        verdict=row.verdict,
    )


def absences(rows: list[Row], but: Row | None) -> list[Passage]:
    """What was not measured, or not judged, for a reason other than a failure."""
    groups: dict[object, list[Row]] = {}
    for row in filter(_is_absence, rows):
        groups.setdefault(_absence_key(row), []).append(row)
    return [_absence(group) for key, group in groups.items() if not but or key != _absence_key(but)]


def _is_absence(row: Row) -> bool:
    if row.verdict == "inconclusive":
        return bool(row.detail) or row.unreached
    return row.verdict in ("added", "removed", "unsupported") and not row.lost


def _absence_key(row: Row) -> object:
    return row.verdict, row.accepted, row.unreached, row.detail


def _absence(rows: list[Row]) -> Passage:
    row = rows[0]
    lead, log = ("", row.detail) if "\n" in row.detail.strip() else (row.detail, "")
    remark = "accepted" if row.accepted else "not measured" * row.unreached
    return Passage(_title(row, remark), _names(rows), lead, log=log, verdict=row.verdict)


def _title(row: Row, remark: str) -> str:
    return f"{row.verdict} ({remark}):" if remark else f"{row.verdict}:"


def _names(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(row.name for row in rows))
