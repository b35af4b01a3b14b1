"""Where in its input a case changed, and the commands that look further."""

import glob
import shlex
from collections.abc import Iterable

from harness.comparison.follow_up import FollowUp
from harness.comparison.model import CaseDetail, Row, StretchChange
from harness.comparison.selection import globs_for
from harness.runs.model import Case, Run, Side

_WORST_SHOWN = 3
_BISECTABLE = (("revision", "revision"), ("revision", "worktree"), ("package", "package"))


def case_detail(case: Case, run: Run, rows: list[Row]) -> CaseDetail:
    """`rows` are the case's, worst first."""
    total = sum(stretch.seconds[0] for stretch in case.stretches)
    stretches = [
        StretchChange(
            start=stretch.start,
            stop=stretch.stop,
            excerpt=stretch.excerpt,
            ratio=stretch.seconds[-1] / stretch.seconds[0],
            share=stretch.seconds[0] / total,
        )
        for stretch in case.stretches
        if min(stretch.seconds) > 0
    ]
    slower = [stretch for stretch in stretches if stretch.ratio > 1]
    slower.sort(key=lambda stretch: (1 - stretch.ratio) * stretch.share)
    commands = _commands(case, run, rows)
    return CaseDetail(stretches=stretches, worst_stretches=slower[:_WORST_SHOWN], commands=commands)


def repeat_command(run: Run, rows: list[Row], kind: str, *, bounded: bool = True) -> tuple[str, str]:
    """What it repeats, and the command that measures only the cases of these rows."""
    wanted = list(dict.fromkeys(row.name for row in rows))
    others = sorted({case.name for case in run.cases} - set(wanted))
    # A shard has only some of the cases that its filters match.
    filters = [] if run.shard else _filters(run)
    globs, count = (filters, len(wanted)) if filters and not others else globs_for(wanted, others, filters)
    what = f"the {kind} case" if len(wanted) == 1 else f"the {len(wanted):,} {kind} cases"
    return what if count == len(wanted) else f"{count:,} of {what}", _command(run, globs, bounded)


def whole_command(run: Run) -> str:
    """The same comparison, with no bound on its time."""
    return _command(run, _filters(run), bounded=False)


def has_budget(run: Run) -> bool:
    return "--budget" in dict(_options(run))


def _commands(case: Case, run: Run, rows: list[Row]) -> dict[str, str]:
    if all(outcome.state == "unreached" for outcome in case.outcomes):
        return {}  # it may stand for cases that an interrupted run never listed
    base, head = run.sides[0], run.sides[-1]
    commands = {"reproduce": _command(run, [glob.escape(case.name)], bounded=True)}
    further = {
        row.verdict: FollowUp(_name(base), _name(head), case.name, row.metric, _settings(run, bounded=False))
        for row in reversed(rows)
    }
    if "regressed" in further and (explain := further["regressed"].explain()):
        commands["explain"] = explain
    ordered = (base.kind, head.kind) in _BISECTABLE and not (_stands_alone(base) or _stands_alone(head))
    alike = base.engine == head.engine and not (base.changes or head.changes)
    if (worst := further.get("output-changed") or further.get("regressed")) and ordered and alike:
        commands["bisect"] = worst.bisect()
    return commands


def _stands_alone(side: Side) -> bool:
    """A wheel, or another repository's revision, has no place among the checkout's commits or releases."""
    return side.label.startswith("git+") or (side.kind == "package" and side.label.endswith(".whl"))


def _options(run: Run) -> list[tuple[str, str]]:
    return list(zip(run.options[::2], run.options[1::2], strict=False))


def _filters(run: Run) -> list[str]:
    return [value for name, value in _options(run) if name == "--filter"]


def _settings(run: Run, bounded: bool) -> list[str]:
    left_out = ("--filter",) if bounded else ("--filter", "--budget")
    return [word for option in _options(run) if option[0] not in left_out for word in option]


def _name(side: Side) -> str:
    return side.commit[:12] if side.kind == "revision" and not _stands_alone(side) else side.label


def _command(run: Run, globs: Iterable[str], bounded: bool) -> str:
    words = [word for found in globs if found != "*" for word in ("--filter", found)]
    words += _settings(run, bounded)
    words += [word for aspect in run.only for word in ("--only", aspect)]
    words += [word for found in run.accepted for word in ("--accept", found)]
    return shlex.join(["harness", "compare", _name(run.sides[0]), _name(run.sides[-1]), *words])
