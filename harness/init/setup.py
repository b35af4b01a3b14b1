"""Choosing among the projects in a folder, and writing the files for one."""

import os
from pathlib import Path

from msgspec import Struct, structs

from harness.errors import HarnessError
from harness.github.workflows import workflow_files
from harness.init import cargo, cmake, go, npm, python
from harness.init.adapters import todo
from harness.init.paths import relevant_paths
from harness.init.proposal import Proposal
from harness.init.sources import Sources
from harness.init.workflows import UNKNOWN_ACTION, default_branch, installed_action
from harness.settings.config import CONFIG_NAME, Config, Project, repository_around
from harness.sides.git import find_commit

_OTHERS_SHOWN = 5
_SUITES = (
    "[engine] runs the harness's suites on real models and texts, and measures memory as well as time.",
    "It also fails a change that alters a token or leaks, which a project's own benchmarks do not check.",
)
_NO_SUITES = (
    "With [command] alone, no suite runs and no output is compared: a change that gives wrong tokens passes.",
    "For those, add an [engine] table with an adapter. One verdict covers both.",
)


class InitResult(Struct):
    found: Proposal | None = None  # None if there was a config already
    others: list[Proposal] = []
    coverage: tuple[str, ...] = ()  # what the new config checks
    written: list[str] = []
    kept: list[str] = []
    steps: list[str] = []


def set_up(kind: str | None, action: str | None, workflows: bool, adapter: bool) -> InitResult:
    here = Path.cwd().resolve()
    repository = repository_around(here)
    if repository is None:
        raise HarnessError("The harness compares git revisions, and this is no repository. Run `git init`.")
    setup = InitResult()
    files = {here / CONFIG_NAME: ""}
    if not os.path.lexists(here / CONFIG_NAME):
        found, *others = _ranked(Project(Config(), here, None, repository), kind, adapter)
        setup.found, setup.coverage = found, _SUITES if found.engine else _NO_SUITES
        setup.others = [other for other in others if not (other.lacking or other.problem)][:_OTHERS_SHOWN]
        texts = {CONFIG_NAME: found.config(relevant_paths(repository, here, found.folder)), **found.adapter}
        files = {here / name: text for name, text in texts.items()}
        setup.steps += _steps(found, here, workflows)
    if workflows:
        action = action or installed_action(repository)
        folder = here.relative_to(repository).as_posix()
        texts = workflow_files(action, default_branch(repository), folder=folder)
        files |= {repository / name: text for name, text in texts.items()}

    for parent in (parent for path in files for parent in path.parents):
        if os.path.lexists(parent) and not parent.is_dir():
            raise HarnessError(f"{os.path.relpath(parent)} is a file, where a folder is needed. Move it.")
    for path, text in files.items():
        (setup.written if _create(path, text) else setup.kept).append(os.path.relpath(path))
    if find_commit(repository, "HEAD~1"):
        setup.steps.append("Run `harness compare HEAD~1 HEAD`.")
    else:
        commit = "" if find_commit(repository, "HEAD") else "Commit your files. "
        setup.steps.append(f"{commit}Edit the code, and run `harness compare HEAD .`.")
    if setup.found and any(name.endswith("/harness.yml") for name in setup.kept):
        place = here.relative_to(repository).as_posix()
        setup.steps.append(f"Check that harness.yml has a job whose `working-directory` is {place}.")
    if action == UNKNOWN_ACTION and any(name.endswith(".yml") for name in setup.written):
        setup.steps.append(
            "In the workflows, replace OWNER/REPO and COMMIT with the harness's place on GitHub."
        )
    return setup


def _steps(found: Proposal, here: Path, workflows: bool) -> list[str]:
    steps = [found.lacking] if found.lacking else []
    for name in found.adapter:
        taken = f"If {name} is no adapter, write one elsewhere and name it in {CONFIG_NAME}."
        steps.append(f"{taken if os.path.lexists(here / name) else todo(name)} Then run `harness check`.")
    steps += [f"Fetch {name}/, which the benchmarks read." for name in found.to_fetch]
    if workflows and found.to_install:
        steps.append(f"In harness.yml, install {found.to_install} before the comparison.")
    return steps


def _ranked(project: Project, kind: str | None, adapter: bool) -> list[Proposal]:
    sources = Sources(project.folder)
    found = [*python.packages(sources, project), *go.proposals(sources), *cargo.proposals(sources, project)]
    found += [*cmake.proposals(sources), *npm.proposals(sources)]
    # A project in another language may have a few scripts.
    found += python.loose_modules(sources, project) if not found or kind == "python" else []
    found = [proposal for proposal in found if kind in (None, proposal.kind)]
    if not adapter:
        found = [structs.replace(p, engine={}, adapter={}) for p in found if p.command or p.problem]
    if not found:
        sought = f"{kind or 'Python, Cargo, CMake, npm or Go'} project{'' if adapter else ' with benchmarks'}"
        raise HarnessError(
            f"There is no {sought} in or under this folder. For any other, "
            f'write {CONFIG_NAME} yourself:\n\n[command]\nbuild = "make bench"  # once for each revision\n'
            'run = "./bench"  # many times; its output is read'
        )

    def rank(proposal: Proposal) -> tuple[int, ...]:
        """A known engine; then one with benchmarks, which work as they are; then the outermost."""
        if "name" in proposal.engine:
            return (0,)
        has_benchmarks = proposal.command and (proposal.engine or not proposal.lacking)
        return 1 if has_benchmarks else 2, len(proposal.folder.parts)

    found.sort(key=rank)
    if found[0].problem:
        raise HarnessError(found[0].problem)
    return found


def _create(path: Path, text: str) -> bool:
    """False if something is there already."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
