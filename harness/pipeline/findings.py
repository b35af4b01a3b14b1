"""Telling of findings while the measuring goes on."""

from collections import defaultdict
from collections.abc import Sequence

from harness.comparison.model import Row
from harness.phrases import cause
from harness.render import evidence, wording
from harness.runs.cleaning import cleaned
from harness.runs.model import MEMORY_UNITS, Case
from harness.runs.names import matches
from harness.system.progress import say
from harness.system.redaction import clean

_MOST_OF_A_KIND = 5  # a slower core shows in every case


class Announcer:
    """One line for each cause, under the first case that shows it."""

    def __init__(self, accepted: Sequence[str]) -> None:
        self._accepted = accepted
        self._told = defaultdict[str, set[object]](set)

    def __call__(self, case: Case, findings: Sequence[Row]) -> None:
        base, head = case.outcomes[0], case.outcomes[-1]
        ending = head.state if base.state == "ok" else "ok"
        if ending == "failed" and self._is_news("failed", cause(head.detail)):
            # Cleaned before it is cut, which could halve a secret.
            self._tell("failed", case, cause(cleaned(head).detail))
        if ending in ("unsupported", "absent") and self._is_news("missing", None):
            self._tell("missing", case, "base runs it, and head does not")
        for found in (case.difference, *case.difference.others) if case.difference else ():
            kind = "failed" if found.crash else self._kind("output-changed", case)
            if self._is_news(kind, found.field):
                self._tell(kind, case, f"{evidence.visible(found.field) or 'output'}, {evidence.gist(found)}")
        for row in findings:
            kind = self._kind(row.verdict, case) if row.flagged else row.verdict
            if self._is_news(kind, (case.name, row.metric in MEMORY_UNITS)):
                self._tell(kind, case, f"{row.metric} {wording.row_change(row)}")

    def _kind(self, verdict: str, case: Case) -> str:
        return f"{verdict} (accepted)" if matches(case.name, self._accepted) else verdict

    def _is_news(self, kind: str, reason: object) -> bool:
        told = self._told[kind]
        if reason in told:
            return False
        told.add(reason)
        if len(told) == _MOST_OF_A_KIND + 1:
            say(f"{kind}: more, which the report will list")
        return len(told) <= _MOST_OF_A_KIND

    def _tell(self, kind: str, case: Case, what: str) -> None:
        (name,), (what,) = clean([case.name], names=True), clean([what])
        say(wording.printable(f"{kind}: {name}: {what}").replace("\n", " "))
