"""`harness check`: one engine, against the contract and the reference engine."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness.bundle import ENGINES
from harness.check.answers import Outputs
from harness.check.contract import Examination
from harness.check.model import Checked
from harness.check.samples import workloads_of
from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.leaderboard.entrants import ALL, plan_entrants
from harness.leaderboard.reference import REFERENCE, ask_reference
from harness.pipeline.measured import build_side
from harness.pipeline.request import Request
from harness.pipeline.routes import for_suites
from harness.rounds.budget import Budget
from harness.settings.config import CONFIG_NAME
from harness.sides.engines import read_engine
from harness.sides.plans import make_plans
from harness.sides.words import NamedEngine
from harness.system import cache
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
    (plan,) = make_plans([NamedEngine(REFERENCE, read_engine(ENGINES / REFERENCE))], project)
    budget = Budget(_CAP_SECONDS, hard=False)
    reference = partial(_expected, build_side(plan, request), budget)
    checked = Examination(environment, project, budget).run(workloads, reference)
    cache.trim()
    return checked


def _expected(reference: Environment, budget: Budget, samples: Sequence[Workload]) -> list[Outputs | None]:
    """Kept in the cache: an adapter is checked again after each edit."""

    def fill(folder: Path) -> None:
        answers = ask_reference(reference, samples, budget)
        (folder / "outputs.json").write_text(json.dumps([answer.outputs for answer in answers]))

    folder = cache.entry("data", cache.key_of(reference.folder, [sample.hash for sample in samples]), fill)
    return list(json.loads((folder / "outputs.json").read_bytes()))
