"""The check of an engine, for a terminal."""

from harness.check.model import Breach, Checked, Support
from harness.phrases import counted, first_of
from harness.render.terminal import log_lines, paragraphs, wrapped
from harness.render.wording import printable

_LOG, _NAMES = 1500, 4


def render_check(checked: Checked) -> str:
    return paragraphs(
        [
            wrapped(_headline(checked)),
            *(_finding("Problem", finding) for finding in checked.problems),
            *(["Then check again:", f"  {printable(command)}"] for command in checked.commands),
            *(_finding("Warning", finding) for finding in checked.warnings),
            _supported(checked),
            _unsupported(checked.cases),
        ]
    )


def _headline(checked: Checked) -> str:
    engine = "The working tree's engine" if checked.engine == "." else checked.engine
    if checked.problems:
        return f"{engine} breaks the contract: {counted(len(checked.problems), 'problem')}."
    supported = sum(case.state == "ok" for case in checked.cases)
    runs = f"runs {supported} of {counted(len(checked.cases), 'case')}"
    return f"{engine} keeps the contract, and {runs}. Its revisions can be compared."


def _supported(checked: Checked) -> list[str]:
    models: dict[str, dict[str, None]] = {}
    for case in checked.cases:
        if case.state == "ok":
            models.setdefault(case.model or "training", {}).update(
                dict.fromkeys(case.setup or [case.operation])
            )
    lines = [f"{model}: {', '.join(names)}" for model, names in models.items()]
    lines += [f"memory: {', '.join(checked.memory) or 'not counted'}"]
    return ["Supported", *_indented(lines)] if models else []


def _unsupported(cases: list[Support]) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for case in cases:
        if case.state == "unsupported":
            reasons.setdefault(case.reason, []).append(case.name)
    lines = [f"{first_of(names, _NAMES)}: {reason}" for reason, names in reasons.items()]
    return ["Unsupported", *_indented(lines)] if lines else []


def _finding(title: str, finding: Breach) -> list[str]:
    return [
        *wrapped(f"{title}: {finding.what}"),
        *_indented([f"In {first_of(finding.cases, _NAMES)}."] if finding.cases else []),
        *log_lines(finding.seen, _LOG),
        *_indented([f"To mend it: {finding.remedy}"]),
    ]


def _indented(texts: list[str]) -> list[str]:
    return [f"  {line}" for text in texts for line in wrapped(text)]
