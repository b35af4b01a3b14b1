"""What a check found."""

from typing import Literal

from msgspec import Struct

from harness.check.kinds import KINDS, WARNINGS
from harness.runs.model import Outcome, State


class Sign(Struct, frozen=True):
    """One fault, as it was seen in one case."""

    kind: str
    seen: str
    case: str = ""


def failure(outcome: Outcome) -> Sign:
    return Sign("clock" if outcome.bad_clock else "failure", outcome.detail)


class Support(Struct, frozen=True, kw_only=True):
    name: str  # of the case
    model: str
    operation: str
    setup: list[str]
    state: State
    reason: str


class Breach(Struct, frozen=True, kw_only=True):
    kind: str
    what: str
    seen: str  # in the first of the cases
    remedy: str
    cases: list[str]


class Checked(Struct, frozen=True, kw_only=True):
    schema: int = 1
    engine: str
    verdict: Literal["kept", "broken"]
    exit_status: int
    problems: list[Breach]
    warnings: list[Breach]
    memory: list[str]  # the metrics that it counts
    cases: list[Support]
    commands: list[str] = []  # to check the first problem again


def conclude(engine: str, cases: list[Support], signs: list[Sign], memory: list[str]) -> Checked:
    """Signs of one kind are one finding, except failures that have different causes."""
    groups: dict[tuple[str, str], list[Sign]] = {}
    for sign in sorted(signs, key=lambda sign: list(KINDS).index(sign.kind)):
        cause = sign.seen.rstrip().rpartition("\n")[2] if sign.kind == "failure" else ""
        groups.setdefault((sign.kind, cause), []).append(sign)
    findings = [
        Breach(
            kind=kind,
            what=KINDS[kind].what,
            seen=group[0].seen,
            remedy=KINDS[kind].remedy,
            cases=list(dict.fromkeys(sign.case for sign in group if sign.case)),
        )
        for (kind, _), group in groups.items()
    ]
    problems = [finding for finding in findings if finding.kind not in WARNINGS]
    return Checked(
        engine=engine,
        verdict="broken" if problems else "kept",
        exit_status=int(bool(problems)),
        problems=problems,
        warnings=[finding for finding in findings if finding.kind in WARNINGS],
        memory=memory,
        cases=cases,
    )
