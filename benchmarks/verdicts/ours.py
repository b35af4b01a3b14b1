"""The harness's own part: live comparisons through the command, and long recordings of rounds."""

import json
import math
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from typing import Any

from benchmarks.verdicts.scenarios import SCENARIOS, TOKENIZERS
from harness.environments.builder import build_environment
from harness.flows.request import Request
from harness.rounds.budget import Budget
from harness.rounds.suites import measure_suites
from harness.runs.model import TIME, TIMING_METRICS
from harness.settings.config import find_project
from harness.sides.plans import make_plans
from harness.sides.words import Recorded, parse_side

# Runs the command, and reports the CPU time of the driver alone.
_DRIVER = """
import atexit, sys, time
atexit.register(lambda: print(time.process_time(), file=sys.stderr))
from harness.cli import main
main()
"""


def _compare(repository: Path, *arguments: str) -> dict[str, Any]:
    command = [sys.executable, "-c", _DRIVER, "compare", *arguments, "--format=json"]
    done = subprocess.run(command, cwd=repository, capture_output=True, text=True)
    if not done.stdout:
        raise RuntimeError(done.stderr)
    rows = json.loads(done.stdout)["cases"]
    flagged = done.returncode != 0 or any(row["verdict"] == "improved" for row in rows)
    return {"rows": rows, "flagged": flagged, "driver": float(done.stderr.split()[-1])}


def live(repository: Path, name: str) -> dict[str, Any]:
    scenario = SCENARIOS[name]
    found = _compare(
        repository, scenario.base, name, "--filter", scenario.case, "--threshold", scenario.threshold
    )
    row = next(row for row in found.pop("rows") if row["metric"] == TIME)
    return found | {key: row[key] for key in ("verdict", "ratio", "interval", "samples")}


def every_suite(repository: Path) -> dict[str, Any]:
    found = _compare(repository, TOKENIZERS, TOKENIZERS)
    rows = found.pop("rows")
    timed = [row for row in rows if row["metric"] in TIMING_METRICS and row["interval"]]
    return found | {
        "inconclusive": sum(row["verdict"] == "inconclusive" for row in rows),
        "intervals": [row["interval"] for row in timed],
    }


def record(repository: Path, name: str, rounds: int) -> dict[str, Any]:
    """The log ratio of each of many rounds, which go on past the verdict."""
    scenario = SCENARIOS[name]
    with chdir(repository):
        request = Request(project=find_project(), filters=(scenario.case,))
    sides = [parse_side(word, request.project) for word in (scenario.base, name)]
    plans = make_plans([side for side in sides if not isinstance(side, Recorded)], request.project)
    environments = [build_environment(plan) for plan in plans]
    (case,), _ = measure_suites(
        environments,
        request.workloads(),
        request.thresholds(),
        Budget(600),
        metrics=[TIME],
        min_rounds=rounds,
    )
    (series,) = case.series
    changes = [math.log(head / base) for base, head in zip(*series.values, strict=True)]
    return {"threshold": series.threshold, "changes": changes}
