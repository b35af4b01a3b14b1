"""The commands that look further into one finding, each with all that it needs to find it again."""

import glob
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from harness.runs.model import ASPECTS, CPU, GROWTH, IMPORT, LONG_INPUT, MEMORY_METRICS, TIME

PROFILED = (TIME, IMPORT, *MEMORY_METRICS)


@dataclass(frozen=True)
class FollowUp:
    base: str
    head: str
    name: str
    metric: str
    options: Sequence[str]  # that repeat the case

    def compare(self) -> str:
        aspects = [aspect for aspect, metrics in ASPECTS.items() if self.metric in metrics]
        return self._command("compare", *(word for aspect in aspects for word in ("--only", aspect)))

    def bisect(self) -> str:
        return self._command("bisect", "--metric", self.metric)

    def explain(self) -> str:
        """Empty if no profile shows this metric."""
        if self.metric in (GROWTH, LONG_INPUT):
            return self._command("explain")
        metric = TIME if self.metric == CPU else self.metric
        return self._command("explain", "--metric", metric) if metric in PROFILED else ""

    def _command(self, verb: str, *words: str) -> str:
        chosen = ["--filter", glob.escape(self.name), *words]
        return shlex.join(["harness", verb, self.base, self.head, *chosen, *self.options])
