"""`harness check`: one engine, against the contract and the reference engine."""

import glob
import json
import shlex
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import structs

from harness.check.answers import Outputs
from harness.check.contract import Examination
from harness.check.model import Checked
from harness.check.samples import workloads_of
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.leaderboard.entrants import ALL, plan_entrants
from harness.leaderboard.reference import ask_reference
from harness.pipeline.measured import build_side
from harness.pipeline.reference_engine import build_reference
from harness.pipeline.request import Request
from harness.pipeline.routes import for_suites
from harness.rounds.budget import Budget
from harness.settings.config import CONFIG_NAME
from harness.system import cache
from harness.workloads.selection import is_suite_file
from harness.workloads.workload import Workload

_CAP_SECONDS = 180.0  # silence for a third of this is a hang


def check_engine(word: str | None, request: Request) -> Checked:
    request = for_suites(request)
    project = request.project
    if word is None and project.config.engine is None:
        raise HarnessError(
            f"There is no {CONFIG_NAME} with an [engine] table here, so there is no engine of your own to "
            "check. Run `harness init`, or name an engine; `harness list --engines` shows the names."
        )
    if word == ALL:
        raise HarnessError("`check` takes one engine. `harness list --engines` shows the names.")
    (plan,) = plan_entrants([] if word is None else [word], project)
    workloads = workloads_of(request.cases())
    environment = build_side(plan, request)
    budget = Budget(_CAP_SECONDS, hard=False)
    reference = partial(_expected, build_reference(request), budget)
    checked = Examination(environment, project, budget).run(workloads, reference)
    cache.trim()
    if checked.problems:
        checked = structs.replace(checked, commands=[_again(word, checked.problems[0].cases, request)])
    return checked


def _again(word: str | None, cases: Sequence[str], request: Request) -> str:
    chosen = [("--filter", found) for found in [*map(glob.escape, cases[:1])] or request.filters]
    chosen += [("--suite", suite) for suite in request.suites if not is_suite_file(suite)]
    return shlex.join(["harness", "check", *filter(None, [word]), *chain(*chosen), *request.options()])


def _expected(reference: Environment, budget: Budget, samples: Sequence[Workload]) -> list[Outputs | None]:
    """Kept in the cache: an adapter is checked again after each edit."""

    def fill(folder: Path) -> None:
        answers = ask_reference(reference, samples, budget)
        (folder / "outputs.json").write_text(json.dumps([answer.outputs for answer in answers]))

    folder = cache.entry("data", cache.key_of(reference.folder, [sample.hash for sample in samples]), fill)
    return list(json.loads((folder / "outputs.json").read_bytes()))
