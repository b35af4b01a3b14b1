"""From the words after --engine to engines that are ready to run, or the reason why one is not."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from harness.environments.builder import build_environment, missing_tools
from harness.environments.environment import Environment
from harness.errors import HarnessError, suggestion
from harness.runs.model import Outcome, Side
from harness.settings.config import CONFIG_NAME, Project
from harness.sides.engines import engine_folders, find_engine
from harness.sides.plan import Plan
from harness.sides.plans import make_plans
from harness.sides.words import Buildable, NamedEngine, Recorded, parse_side
from harness.system.progress import say

ALL = "all"


class Entrant(Struct, frozen=True):
    side: Side
    environment: Environment | None
    outcome: Outcome = Outcome()  # without an environment, that of every case


def plan_entrants(words: Sequence[str], project: Project) -> list[Plan]:
    """No words stand for the project's own engine, as it is in the working tree."""
    if not words and project.config.engine is None:
        raise HarnessError(
            f"There is no {CONFIG_NAME} with an [engine] table here, so there is no engine of your own to "
            "measure. Give --engine NAME or --engine all; `harness list --engines` shows the names."
        )
    names = [name for word in words or ["."] for name in (engine_folders(project) if word == ALL else [word])]
    plans = make_plans([_side(name, project) for name in dict.fromkeys(names)], project)
    for plan in plans:
        if plan.command:
            raise HarnessError(
                f"'{plan.side.label}' has benchmarks of its own, a [command], and no engine to rank. "
                "Use `harness compare`."
            )
    return plans


def _side(word: str, project: Project) -> Buildable:
    engines = engine_folders(project)
    if word in engines:
        return NamedEngine(word, find_engine(word, project))
    try:
        side = parse_side(word, project)
    except HarnessError:
        if word.replace("-", "").isalpha() and not Path(word).exists():
            raise HarnessError(f"There is no engine '{word}'. {suggestion(word, [*engines, ALL])}") from None
        raise
    if isinstance(side, Recorded):
        raise HarnessError(
            f"'{word}' is recorded results, not an engine. `harness report` shows a stored run."
        )
    return side


def build_entrant(plan: Plan, python: str, named: bool) -> Entrant:
    """One engine's trouble does not stop the others. Unless it was `named`, it may lack its toolchain."""
    if missing := missing_tools(plan):
        say(missing)
        return Entrant(plan.side, None, Outcome("unreached" if named else "absent", missing))
    environment = build_environment(plan, python)
    if environment.failure:
        say(f"{plan.side.label} did not build.")
        # As in a comparison: a revision that does not build is a finding, and a release is an error.
        own = plan.side.kind in ("revision", "worktree")
        return Entrant(environment.side, None, Outcome("failed" if own else "unreached", environment.failure))
    return Entrant(environment.side, environment)
