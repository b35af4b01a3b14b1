"""The verdict on a whole comparison: one word, an exit status and one sentence."""

from harness.comparison.model import Row, Verdict
from harness.phrases import counted
from harness.runs.model import ASPECTS, MEMORY_UNITS, METRICS, TIMING_METRICS, Run

_DECIDED = ("regressed", "improved", "unchanged")


def conclude(rows: list[Row], run: Run) -> tuple[Verdict, int, str]:
    """`rows` come worst first."""
    if not rows and run.paired and run.cases:
        return "inconclusive", 2, f"Nothing was measured in {counted(len(run.cases), 'case')}."
    if not rows:
        # A shard that set out to measure may just have been dealt no case.
        explained = run.paired and run.notes and not (run.shard and run.machine)
        return "unchanged", 0, run.notes[0] if explained else "Nothing to measure."
    total = _count(rows)
    if blocking := deciding_rows(rows, 1):
        regressed = [row for row in blocking if row.verdict == "regressed"]
        slower = {row.name for row in regressed if row.metric in ASPECTS["time"]}
        hungrier = {row.name for row in regressed if row.metric in MEMORY_UNITS}
        findings = {
            "failed": _having(blocking, "failed"),
            "changed output": _having(blocking, "output-changed"),
            "got slower and hungrier": slower & hungrier,
            "got slower": slower,
            "got hungrier": hungrier,
            "got worse": {row.name for row in regressed if row.metric not in METRICS},
            "went missing": _having(blocking, "removed"),
        }
        return blocking[0].verdict, 1, f"Of {total}, {_listed(findings)}."

    timed = "time" in run.only or not run.only
    # A case that did not run has a row of its main metric, whatever was asked for.
    timings = [row for row in rows if timed and row.metric in TIMING_METRICS] or rows
    if doubts := _doubts(rows):
        finding, doubtful = doubts
        return "inconclusive", 2, f"Of {total}, {len({row.name for row in doubtful}):,} {finding}."
    if not any(row.verdict in _DECIDED or (row.accepted and row.difference) for row in timings):
        return "inconclusive", 2, f"{'No timing' if timed else 'Nothing'} was decided in {total}."

    ran = {row.name for row in rows if row.verdict != "unsupported"}
    findings = {
        "changed as accepted": {row.name for row in rows if row.accepted},
        "improved": _having(rows, "improved"),
        "stayed inconclusive": _having(rows, "inconclusive"),
        "failed on both sides": _having(rows, "broken"),
        "ran on one side only": _having(rows, "added", "removed"),
        "could not be run": _having(rows, "unsupported") - ran,
    }
    opening = f"Nothing {'else ' if findings['changed as accepted'] else ''}regressed in {total}"
    if run.only:
        opening += f" (only {' and '.join(run.only)} {'were' if run.only[1:] else 'was'} measured)"
    rest = _listed(findings)
    return "improved" if findings["improved"] else "unchanged", 0, f"{opening}{rest and '; '}{rest}."


def deciding_rows(rows: list[Row], exit_status: int) -> list[Row]:
    """Those that the exit status rests on, worst first. A pass rests on what was accepted."""
    if exit_status == 0:
        return [row for row in rows if row.accepted]
    if exit_status == 1:
        return [row for row in rows if row.flagged and not row.accepted]
    if doubts := _doubts(rows):
        return doubts[1]
    undecided = [row for row in rows if row.verdict == "inconclusive"]
    return undecided or [row for row in rows if row.verdict not in _DECIDED]


def _doubts(rows: list[Row]) -> tuple[str, list[Row]] | None:
    """The gravest reason why there can be no pass, and its rows."""
    wide = [row for row in rows if row.wide and not row.accepted]
    doubts = {
        "may have regressed": [row for row in rows if row.suspect and not row.accepted],
        "did not finish": [row for row in rows if row.unreached],
        "could hide a large change": sorted(wide, key=lambda row: -(row.could_hide or 0)),
    }
    return next((doubt for doubt in doubts.items() if doubt[1]), None)


def _having(rows: list[Row], *verdicts: Verdict) -> set[str]:
    return {row.name for row in rows if row.verdict in verdicts}


def _count(rows: list[Row]) -> str:
    return counted(len({row.name for row in rows}), "case")


def _listed(findings: dict[str, set[str]]) -> str:
    """A case counts once, under the first finding that it has."""
    parts, told = [], set[str]()
    for words, cases in findings.items():
        if cases - told:
            parts.append(f"{len(cases - told):,} {words}")
        told |= cases
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
