"""The options that say what to measure and how, joined with the project's config."""

from pathlib import Path

from msgspec import Struct

from harness.errors import HarnessError
from harness.rounds.budget import CAP_SECONDS, Budget
from harness.runs.model import ALL_METRICS, ASPECTS
from harness.settings.config import Project
from harness.settings.quantities import duration, percentage
from harness.settings.thresholds import Thresholds
from harness.sides.overrides import Override, parse_override
from harness.system import cache
from harness.workloads.inputs import make_workloads
from harness.workloads.items import Size
from harness.workloads.selection import check_thresholds, is_suite_file, select_cases
from harness.workloads.suites import Definition
from harness.workloads.workload import Workload

# For a leaderboard, a profile or a step of a bisect. A comparison has only a cap.
_USUAL_SECONDS = {"pr": 120.0, "full": 3600.0}


class Request(Struct, frozen=True, kw_only=True):
    project: Project
    suites: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    model: str | None = None
    corpus: Path | None = None
    threshold: str | None = None
    budget: float | None = None  # seconds
    size: Size = "pr"
    python: str | None = None
    config: Path | None = None
    only: tuple[str, ...] = ()
    base: tuple[str, ...] = ()  # KEY=VALUE
    head: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.thresholds()
        self.models()
        cache.limit()

    def overrides(self) -> tuple[Override, Override]:
        return parse_override("--base", self.base), parse_override("--head", self.head)

    def models(self) -> tuple[str, str]:
        """Base's, and head's if that is another."""
        base, head = (override.model or self.model or "" for override in self.overrides())
        if bool(base) != bool(head):
            lacking = "--head" if base else "--base"
            raise HarnessError(f"Only one side has a model. Give {lacking} model=… too, or --model.")
        return base, head * (head != base)

    def thresholds(self) -> Thresholds:
        general = None if self.threshold is None else percentage(self.threshold)
        *others, own = self.project.held(lambda held: held.config.thresholds)
        return Thresholds(general, own, others)

    def given_budget(self) -> float | None:
        configured = str(self.project.config.budget)
        return self.budget or (duration(configured) if configured else None)

    def seconds(self) -> float:
        return self.given_budget() or _USUAL_SECONDS[self.size]

    def comparison_budget(self, spent: float = 0.0) -> Budget:
        given = self.given_budget()
        return Budget(given or max(CAP_SECONDS, _USUAL_SECONDS[self.size]), spent, hard=bool(given))

    def metrics(self) -> tuple[str, ...]:
        return tuple(metric for aspect in self.only for metric in ASPECTS[aspect]) or ALL_METRICS

    def interpreter(self) -> str:
        return self.python or self.project.config.python

    def cases(self) -> dict[str, Definition]:
        cases = select_cases(self.project, self.suites, self.filters, self.models()[0])
        check_thresholds(self.project, cases)
        return cases

    def workloads(self) -> list[Workload]:
        return make_workloads(self.cases(), self.size, self.corpus, self.models()[1])

    def options(self) -> list[str]:
        """The words that make another command measure a case in the same way."""
        given = [
            ("--model", self.model),
            ("--corpus", self.corpus),
            ("--threshold", self.threshold),
            ("--size", self.size if self.size != "pr" else None),
            ("--python", self.python),
            ("--config", self.config),
        ]
        given += [("--base", word) for word in self.base] + [("--head", word) for word in self.head]
        given += [("--suite", suite) for suite in self.suites if is_suite_file(suite)]
        return [word for name, value in given if value for word in (name, str(value))]
