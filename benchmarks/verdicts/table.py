"""The table of targets and peers, from whatever has been measured."""

import math
import random
from collections.abc import Iterable
from functools import partial
from statistics import fmean, median
from typing import Any

from benchmarks.verdicts.scenarios import SCENARIOS
from harness.settings.quantities import percentage
from harness.stats.paired import Judgement, estimate
from harness.stats.replay import replay

Result = dict[str, Any]
CONDITIONS = ("quiet", "load")
_RESAMPLES = 2000
_ROWS_OF_ONE_CASE, _ROWS_OF_ALL = 5, 281
_ROUNDS_ALONE, _ROUNDS_AMONG_ALL = 200, 30  # what the default budget leaves room for


def _share(outcomes: Iterable[bool]) -> str:
    listed = list(outcomes)
    if len(listed) > 500:
        return f"{fmean(listed):.1%}"
    return f"{sum(listed)} of {len(listed)}" if listed else "-"


def _seconds(results: list[Result]) -> str:
    return f"{median(result['seconds'] for result in results):.1f} s" if results else "-"


class Figures:
    """Under one condition."""

    def __init__(self, results: list[Result], condition: str) -> None:
        self._all = results
        self._results = [result for result in results if result["condition"] == condition]
        self._rng = random.Random(0)

    def of(self, kind: str, *names: str) -> list[Result]:
        return [r for r in self._results if r["kind"] == kind and (not names or r["name"] in names)]

    def truth(self, name: str) -> float | None:
        """Planted work is not exactly its nominal size, so the truth is the mean of all recorded rounds."""
        recorded = [c for r in self._all if (r["kind"], r["name"]) == ("record", name) for c in r["changes"]]
        return 0.0 if not SCENARIOS[name].size else estimate(recorded).center if recorded else None

    def replays(self, name: str) -> list[Judgement]:
        """Recorded rounds, moved so that their mean is exactly the nominal size."""
        found = []
        for recording in self.of("record", name):
            scenario, changes = SCENARIOS[name], recording["changes"]
            shift = math.log1p(scenario.size) - estimate(changes).center if scenario.size else 0.0
            draw = partial(self._rng.choice, [change + shift for change in changes])
            threshold = (
                recording["threshold"] if scenario.threshold == "2%" else percentage(scenario.threshold)
            )
            found += [replay(draw, threshold, _ROWS_OF_ONE_CASE, _ROUNDS_ALONE)[0] for _ in range(_RESAMPLES)]
        return found

    def whole_comparisons(self) -> list[bool]:
        """Each has the 69 timing rows of every suite, drawn from the recordings of identical code."""
        pools = {r["name"]: r for r in self.of("record", "native-same", "python-same", "threads-same")}
        if len(pools) < 3:
            return []
        rows = [pools["native-same"]] * 40 + [pools["python-same"]] * 13 + [pools["threads-same"]] * 16

        def flags(row: Result) -> bool:
            draw = partial(self._rng.choice, row["changes"])
            judged, _ = replay(draw, row["threshold"], _ROWS_OF_ALL, _ROUNDS_AMONG_ALL)
            return judged.suspect or judged.finding in ("regressed", "improved")

        return [any(map(flags, rows)) for _ in range(_RESAMPLES)]

    def ours(self) -> dict[str, str]:
        same = [name for name, scenario in SCENARIOS.items() if not scenario.size]
        rows = {
            "identical code flagged, every suite, resampled": _share(self.whole_comparisons()),
            "identical code flagged, one case, live": _share(r["flagged"] for r in self.of("live", *same)),
            "identical code flagged, every suite, live": _share(r["flagged"] for r in self.of("suites")),
        }
        covered = []
        for name, scenario in SCENARIOS.items():
            replays = self.replays(name)
            covered += [judged.low <= math.log1p(scenario.size) <= judged.high for judged in replays]
            if scenario.size:
                truth, runs = self.truth(name), self.of("live", name)
                size = "" if truth is None else f" (measures {math.expm1(truth):.1%})"
                resampled = (
                    f"; {_share(j.finding == 'regressed' for j in replays)} resampled" if replays else ""
                )
                found = _share(run["verdict"] == "regressed" for run in runs)
                rows[f"`{name}` flagged{size}"] = f"{found} live in {_seconds(runs)}{resampled}"
        intervals = [(r["interval"], self.truth(r["name"])) for r in self.of("live")]
        intervals += [(interval, 0.0) for result in self.of("suites") for interval in result["intervals"]]
        held = (low <= math.exp(truth) <= high for (low, high), truth in intervals if truth is not None)
        suites = self.of("suites")
        return rows | {
            "intervals that hold the truth": f"{_share(held)} live; {_share(covered)} resampled",
            "`gpt2/encode`, identical code, command to verdict": _seconds(self.of("live", "native-same")),
            "every suite": _seconds(suites),
            "rows left inconclusive": ", ".join(str(result["inconclusive"]) for result in suites),
            "the driver's CPU time, as a share of that": ", ".join(
                f"{r['driver'] / r['seconds']:.0%}" for r in suites
            ),
        }

    def peer(self, kind: str) -> str:
        same, slower = self.of(kind, "native-same"), self.of(kind, "native-3")
        if not same + slower:
            return "- | - | - | -"
        errors = [math.log(r["ratio"]) - (self.truth(r["name"]) or 0.0) for r in same + slower]
        alarms = _share(result["flagged"] for result in same)
        found = _share(result["flagged"] and result["ratio"] > 1 for result in slower)
        error = math.sqrt(fmean(error**2 for error in errors))
        return f"{alarms} | {found} | {error:.1%} | {_seconds(same + slower)}"


def render(results: list[Result]) -> str:
    quiet, load = (Figures(results, condition) for condition in CONDITIONS)
    lines = ["| | quiet | under load |", "|---|---|---|"]
    under_load = load.ours()
    lines += [f"| {label} | {figure} | {under_load[label]} |" for label, figure in quiet.ours().items()]
    lines += [
        "",
        "| tool | machine | false alarms | 3% found | error (RMS) | median time |",
        "|---" * 6 + "|",
    ]
    for kind in ["live", *sorted({r["kind"] for r in results} - {"live", "record", "suites"})]:
        name = "harness" if kind == "live" else kind
        lines += [f"| {name} | quiet | {quiet.peer(kind)} |", f"| {name} | under load | {load.peer(kind)} |"]
    return "\n".join(lines)
