"""Choosing cases among the suites."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from msgspec import structs

from harness.bundle import SUITES
from harness.errors import HarnessError, suggestion
from harness.runs.model import ALL_METRICS, TIME
from harness.runs.names import check_filters, matches, nearest_glob, unmatched
from harness.settings.config import Project, spelt_out
from harness.settings.thresholds import EDITED
from harness.workloads.suites import CUSTOM, Definition, read_suite


def is_suite_file(word: str) -> bool:
    return word.lower().endswith(".toml")


def _suite_files(project: Project, given: Sequence[str] = ()) -> dict[str, Path]:
    """By name. A file that is given takes the place of a known suite of its name."""
    bundled = sorted(SUITES.glob("*.toml"))
    listed = [project.folder / word for word in project.config.suites if is_suite_file(word)]
    return _by_name([*bundled, *listed]) | _by_name(spelt_out(Path(w)) for w in given if is_suite_file(w))


def _by_name(paths: Iterable[Path]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in paths:
        if files.setdefault(path.stem, path) != path:
            raise HarnessError(f"There is already a suite named '{path.stem}'. Rename {path}.")
    return files


def check_thresholds(project: Project, selected: Iterable[str]) -> None:
    """A misspelt key would leave its cases at the default. One like no case may be for result files."""
    names = set(selected)
    for key in project.config.thresholds:
        glob, colon, metric = key.rpartition(":")
        if not colon:
            glob, metric = key, TIME
        if unmatched(list(names), [glob]):
            files = _suite_files(project).values()
            names.update(name for file in files for name in read_suite(file, project.locate).cases)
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
    """The checkout's cases, and those of the revisions where they differ. Base's keep their names."""
    filters = [glob.removesuffix(EDITED) for glob in filters]

    def declared(held: Project) -> dict[str, Definition]:
        if held is project:
            return _declared(project, suites, filters, model, excused=())
        # A revision's suite that cannot be read guarded nothing.
        with suppress(HarnessError):
            return _declared(held, suites, filters, model, excused=(HarnessError,))
        return {}

    *earlier, cases = project.held(declared)
    held: dict[str, Definition] = {}
    for version in earlier[::-1]:
        held |= {name: case for name, case in version.items() if not matches(name, project.accepted)}
    check_filters([*cases, *(name for version in earlier for name in version)], filters)
    latest = (earlier[-1] if earlier else {}) | cases
    edited = {name + EDITED: latest[name] for name, case in held.items() if latest.get(name, case) != case}
    selected = {
        name: structs.replace(case, model=model) if model and name.startswith(f"{CUSTOM}/") else case
        for name, case in (cases | held | edited).items()
        if not filters or matches(name.removesuffix(EDITED), filters)
    }
    if not selected:
        raise HarnessError("--accept drops every case that --filter names. Choose other cases.")
    return selected


def _declared(
    project: Project,
    suites: Sequence[str],
    filters: Sequence[str],
    model: str | None,
    excused: tuple[type[HarnessError], ...],
) -> dict[str, Definition]:
    files = _suite_files(project, suites)
    names = [Path(name).stem if is_suite_file(name) else name for name in suites or project.config.suites]
    if model:
        names = [*(names if suites else ()), CUSTOM]
    elif CUSTOM in names:
        raise HarnessError("The suite 'custom' runs on your own tokenizer. Give --model FILE or HUB_ID.")
    everything = [name for name in files if name != CUSTOM]

    def cases_of(chosen: list[str]) -> dict[str, Definition]:
        cases: dict[str, Definition] = {}
        for name in chosen:
            with suppress(*excused):
                if name not in files:
                    raise HarnessError(f"There is no suite '{name}'. {suggestion(name, files)}")
                cases |= read_suite(files[name], project.locate).cases
        return cases

    cases = cases_of(names or everything)
    if not suites and not model and (missing := unmatched(list(cases), filters)):
        # A filter may name a case outside the suites that the config runs by default.
        cases |= {name: case for name, case in cases_of(everything).items() if matches(name, missing)}
    return cases
