"""Choosing among the projects in a folder, and writing the files for one."""

import os
from pathlib import Path

from msgspec import Struct

from harness.errors import HarnessError
from harness.github.workflows import workflow_files
from harness.init import cargo, go, python
from harness.init.proposal import Proposal
from harness.init.sources import Sources
from harness.init.workflows import UNKNOWN_ACTION, default_branch, installed_action
from harness.settings.config import CONFIG_NAME, Config, Project, repository_around
from harness.sides.git import find_commit

_OTHERS_SHOWN = 5


class Setup(Struct):
    found: Proposal | None = None  # None if there was a config already
    others: list[Proposal] = []
    written: list[str] = []
    kept: list[str] = []
    steps: list[str] = []


def set_up(kind: str | None, action: str | None, workflows: bool) -> Setup:
    here = Path.cwd().resolve()
    repository = repository_around(here)
    if repository is None:
        raise HarnessError("The harness compares git revisions, and this is no repository. Run `git init`.")
    setup = Setup()
    files = {here / CONFIG_NAME: ""}
    if not os.path.lexists(here / CONFIG_NAME):
        setup.found, *others = _ranked(Project(Config(), here, None, repository), kind)
        setup.others = [other for other in others if not other.lacking][:_OTHERS_SHOWN]
        texts = {CONFIG_NAME: setup.found.config(), **setup.found.files}
        files = {here / name: text for name, text in texts.items()}
        setup.steps += filter(None, [setup.found.lacking])
        setup.steps += [f"Fetch {name}/, which the benchmarks read." for name in setup.found.to_fetch]
    if workflows:
        action = action or installed_action(repository)
        folder = here.relative_to(repository).as_posix()
        texts = workflow_files(action, default_branch(repository), folder=folder)
        files |= {repository / name: text for name, text in texts.items()}

    for path, text in files.items():
        (setup.written if _create(path, text) else setup.kept).append(os.path.relpath(path))
    sides = "HEAD~1 HEAD" if find_commit(repository, "HEAD~1") else "HEAD ."
    commit = "" if find_commit(repository, "HEAD") else "Commit your files. "
    setup.steps.append(f"{commit}Run `harness compare {sides}`.")
    if setup.found and any(name.endswith("/harness.yml") for name in setup.kept):
        place = here.relative_to(repository).as_posix()
        setup.steps.append(f"Check that harness.yml has a job whose `working-directory` is {place}.")
    if action == UNKNOWN_ACTION and any(name.endswith(".yml") for name in setup.written):
        setup.steps.append(
            "In the workflows, replace OWNER/REPO and COMMIT with the harness's place on GitHub."
        )
    return setup


def _ranked(project: Project, kind: str | None) -> list[Proposal]:
    sources = Sources(project.folder)
    found = [*python.packages(sources, project), *go.proposals(sources), *cargo.proposals(sources)]
    # A Go or Rust project may have a few scripts.
    found += python.loose_modules(sources, project) if not found or kind == "python" else []
    found = [proposal for proposal in found if kind in (None, proposal.kind)]
    if not found:
        raise HarnessError(
            f"There is no {kind or 'Python, Cargo or Go'} project in or under this folder. For any other, "
            f'write {CONFIG_NAME} yourself:\n\n[command]\nbuild = "make bench"  # once for each revision\n'
            'run = "./bench"  # many times; its output is read'
        )

    def rank(proposal: Proposal) -> tuple[bool, bool, int]:
        """One that works as it is; then a known engine, whose output is checked too; then the outermost."""
        return bool(proposal.lacking), "name" not in proposal.settings, len(proposal.folder.parts)

    return sorted(found, key=rank)


def _create(path: Path, text: str) -> bool:
    """False if something is there already."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
