"""Choosing cases among the suites."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from msgspec import structs

from harness.bundle import SUITES
from harness.errors import HarnessError, suggestion
from harness.runs.model import ALL_METRICS, TIME
from harness.runs.names import check_filters, matches, nearest_glob, unmatched
from harness.settings.config import Project
from harness.workloads.suites import CUSTOM, Definition, read_suite


def _suite_files(project: Project) -> dict[str, Path]:
    files = {path.stem: path for path in sorted(SUITES.glob("*.toml"))}
    for listed in project.config.suites:
        if listed.endswith(".toml"):
            path = project.folder / listed
            if path.stem in files:
                raise HarnessError(f"There is already a suite named '{path.stem}'. Rename {path}.")
            files[path.stem] = path
    return files


def check_thresholds(project: Project, selected: Iterable[str]) -> None:
    """A misspelt key would leave its cases at the default. One like no case may be for result files."""
    names = set(selected)
    for key in project.config.thresholds:
        glob, colon, metric = key.rpartition(":")
        if not colon:
            glob, metric = key, TIME
        if unmatched(list(names), [glob]):
            names.update(name for file in _suite_files(project).values() for name in read_suite(file).cases)
        if unmatched(list(names), [glob]):
            meant = nearest_glob(glob, names)
        else:
            meant = "".join(get_close_matches(metric, ALL_METRICS, n=1, cutoff=0.75))
        if meant not in ("", metric):
            raise HarnessError(
                f"{project.file}: '{key}' in [thresholds] matches no row. Did you mean '{meant}'?"
            )


def select_cases(
    project: Project, suites: Sequence[str] = (), filters: Sequence[str] = (), model: str | None = None
) -> dict[str, Definition]:
    files = _suite_files(project)
    names = [Path(name).stem if name.endswith(".toml") else name for name in suites or project.config.suites]
    files |= {Path(name).stem: Path(name).resolve() for name in suites if name.endswith(".toml")}
    if model:
        names = [*(names if suites else ()), CUSTOM]
    elif CUSTOM in names:
        raise HarnessError("The suite 'custom' runs on your own tokenizer. Give --model FILE or HUB_ID.")
    everything = [name for name in files if name != CUSTOM]

    def cases_of(chosen: list[str]) -> dict[str, Definition]:
        for name in chosen:
            if name not in files:
                raise HarnessError(f"There is no suite '{name}'. {suggestion(name, files)}")
        return {key: case for name in chosen for key, case in read_suite(files[name]).cases.items()}

    cases = cases_of(names or everything)
    if not suites and not model and (missing := unmatched(list(cases), filters)):
        # A filter may name a case outside the suites that the config runs by default.
        cases |= {name: case for name, case in cases_of(everything).items() if matches(name, missing)}
    check_filters(list(cases), filters)
    return {
        name: structs.replace(case, model=model) if model and name.startswith(f"{CUSTOM}/") else case
        for name, case in cases.items()
        if not filters or matches(name, filters)
    }
