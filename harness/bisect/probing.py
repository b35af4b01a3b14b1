"""The comparisons that a bisect asks for, within one budget."""

import glob
from collections.abc import Collection

from msgspec import structs

from harness.bisect.model import BisectProbe
from harness.bisect.report import describe_probe
from harness.bisect.search import Portion
from harness.bisect.symptom import Symptom
from harness.comparison.model import Comparison
from harness.environments.accidents import Accident
from harness.phrases import cause
from harness.pipeline import pairs
from harness.pipeline.request import Request
from harness.rounds.budget import OutOfTime
from harness.runs.model import Case
from harness.sides.words import Buildable
from harness.system.progress import say

_DEFAULT_BUDGETS = 5  # a bisect is about ten comparisons, of one case each
_SHARE_OF_REST = 1 / 3
_LEAST_SECONDS = 1.0


class Prober:
    def __init__(self, request: Request, bad: Buildable) -> None:
        self.probes: list[BisectProbe] = []
        self.comparisons: dict[tuple[Buildable, Buildable], Comparison] = {}  # the latest of each pair
        self._request = request
        self._bad = bad
        self._seconds = request.seconds() * (1 if request.budget else _DEFAULT_BUDGETS)
        self._built: dict[tuple[Buildable, tuple[str, ...]], pairs.Built] = {}

    def built(self, side: Buildable, request: Request) -> pairs.Built:
        """Only for the routes that the request's filters reach."""
        key = side, request.filters
        if key not in self._built:
            self._built[key] = pairs.build(side, self._bad, request)
        return self._built[key]

    def compare(
        self, base: Buildable, head: Buildable, request: Request, metrics: Collection[str]
    ) -> Comparison:
        if self._seconds < _LEAST_SECONDS:
            raise OutOfTime
        seconds = max(self._seconds * _SHARE_OF_REST, _LEAST_SECONDS)
        request = structs.replace(request, budget=seconds)
        comparison = pairs.compare_built(
            self.built(base, request), self.built(head, request), request, metrics
        )
        self._seconds -= comparison.run.seconds
        self.comparisons[base, head] = comparison
        return comparison

    def read(self, symptom: Symptom, base: Buildable, head: Buildable) -> Portion | None:
        probe = BisectProbe(base=base.label, head=head.label)
        reading = None
        request = self._narrowed(symptom)
        if not self._builds(head, request):
            probe.reason = "it does not build"
        elif pairs.same_code(self.built(base, request), self.built(head, request), request):
            probe.reason, reading = "the same code", Portion(0.0)
        else:
            reading = _fill(probe, symptom, self.compare(base, head, request, [symptom.measured]))
        probe.share = reading.share if reading else None
        self.probes.append(probe)
        say(describe_probe(probe))
        return reading

    def _builds(self, side: Buildable, request: Request) -> bool:
        try:
            return not self.built(side, request).failure
        except Accident as error:  # which may last, as when an old commit's download has moved
            say(str(error))
            return False

    def _narrowed(self, symptom: Symptom) -> Request:
        project = self._request.project
        if symptom.threshold is not None:
            thresholds = {f"*:{symptom.measured}": f"{100 * symptom.threshold:.6f}%"}
            project = structs.replace(project, config=structs.replace(project.config, thresholds=thresholds))
        return structs.replace(self._request, project=project, filters=(glob.escape(symptom.row.name),))


def _has_problem(case: Case) -> bool:
    """A reason of its own for having no figures, such as a hang. The end of the budget leaves none."""
    return any(outcome.detail for outcome in case.outcomes) or any(series.problem for series in case.series)


def _fill(probe: BisectProbe, symptom: Symptom, comparison: Comparison) -> Portion | None:
    rows = comparison.rows
    row = symptom.own_row(rows)
    if row and row.unreached and not any(_has_problem(case) for case in comparison.run.cases):
        raise OutOfTime
    # A benchmark command that fails as a whole gives no row of this name.
    row = row or next((other for other in rows if other.verdict == "failed"), None)
    reading = symptom.reading(row) if row else None
    if row is None:
        probe.reason = "it does not report this case"
    elif reading is None:
        probe.reason = cause(row.detail) or row.verdict
    elif symptom.row.verdict == "regressed":
        probe.ratio, probe.interval, probe.rounds = row.ratio, row.interval, row.samples[0]
    return reading
