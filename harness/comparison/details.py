"""Where in its input a case changed, and the commands that look further."""

import glob
import shlex
from collections.abc import Iterable

from harness.comparison.model import CaseDetail, Row, StretchChange
from harness.comparison.selection import globs_for
from harness.runs.model import LEAK_METRICS, METRICS, TIME, TOKENS, Case, Run, Side

_WORST_SHOWN = 3
_BISECTABLE = (("revision", "revision"), ("revision", "worktree"), ("package", "package"))


def case_detail(case: Case, run: Run, verdicts: set[str], metric: str = TIME) -> CaseDetail:
    """`metric` is that of the case's worst regression."""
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
    commands = _commands(case, run, verdicts, metric)
    return CaseDetail(stretches=stretches, worst_stretches=slower[:_WORST_SHOWN], commands=commands)


def repeat_command(run: Run, rows: list[Row], kind: str, *, bounded: bool = True) -> tuple[str, str]:
    """What it repeats, and the command that measures only the cases of these rows."""
    wanted = list(dict.fromkeys(row.name for row in rows))
    others = sorted({case.name for case in run.cases} - set(wanted))
    # A shard has only some of the cases that its filters match.
    filters = [] if run.shard else _filters(run)
    globs, count = (filters, len(wanted)) if filters and not others else globs_for(wanted, others, filters)
    what = f"the {kind} case" if len(wanted) == 1 else f"the {len(wanted):,} {kind} cases"
    return what if count == len(wanted) else f"{count:,} of {what}", _command("compare", run, globs, bounded)


def whole_command(run: Run) -> str:
    """The same comparison, with no bound on its time."""
    return _command("compare", run, _filters(run), bounded=False)


def has_budget(run: Run) -> bool:
    return "--budget" in dict(_options(run))


def _commands(case: Case, run: Run, verdicts: set[str], metric: str) -> dict[str, str]:
    if all(outcome.state == "unreached" for outcome in case.outcomes):
        return {}  # it may stand for cases that an interrupted run never listed
    sides, globs = (run.sides[0], run.sides[-1]), [glob.escape(case.name)]
    commands = {"reproduce": _command("compare", run, globs, bounded=True)}
    if "regressed" in verdicts and metric not in (TOKENS, *LEAK_METRICS):  # no profile shows those
        commands["explain"] = _command("explain", run, globs, bounded=False)
    ordered = (sides[0].kind, sides[1].kind) in _BISECTABLE and not any(map(_stands_alone, sides))
    alike = sides[0].engine == sides[1].engine and not any(side.changes for side in sides)
    if verdicts & {"regressed", "output-changed"} and ordered and alike:
        followed = f" --metric {metric}" if metric in METRICS and metric != TIME else ""
        commands["bisect"] = _command("bisect", run, globs, bounded=False) + followed
    return commands


def _stands_alone(side: Side) -> bool:
    """A wheel, or another repository's revision, has no place among the checkout's commits or releases."""
    return side.label.startswith("git+") or (side.kind == "package" and side.label.endswith(".whl"))


def _options(run: Run) -> list[tuple[str, str]]:
    return list(zip(run.options[::2], run.options[1::2], strict=False))


def _filters(run: Run) -> list[str]:
    return [value for name, value in _options(run) if name == "--filter"]


def _command(verb: str, run: Run, globs: Iterable[str], bounded: bool) -> str:
    sides = run.sides[0], run.sides[-1]
    names = [s.commit[:12] if s.kind == "revision" and not _stands_alone(s) else s.label for s in sides]
    given = [("--filter", found) for found in globs if found != "*"]
    given += [option for option in _options(run) if option[0] != "--filter"]
    if verb == "compare":
        given += [("--only", aspect) for aspect in run.only] + [("--accept", found) for found in run.accepted]
    if not bounded:
        given = [option for option in given if option[0] != "--budget"]
    return shlex.join(["harness", verb, *names, *(word for option in given for word in option)])
