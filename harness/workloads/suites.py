"""Suites as they are declared in TOML, and the choice of cases among them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from harness.bundle import SUITES
from harness.errors import HarnessError, suggestion
from harness.runs.names import check_filters, matches, unmatched
from harness.settings.config import Project
from harness.settings.files import read_toml, validated

CUSTOM = "custom"

Count = Annotated[int, Meta(gt=0)]


class Template(Struct, frozen=True):
    single: str
    pair: str
    special_ids: dict[str, int]


class Setup(Struct, frozen=True, omit_defaults=True):
    """What is done to the tokenizer after loading."""

    disable_cache: bool = False
    set_truncation: Count | None = None
    add_tokens: Count | None = None
    set_template: Template | None = None


class Training(Struct, frozen=True):
    algorithm: Literal["wordpiece", "bpe", "unigram"]
    vocab_size: Count = 30_000
    pre_tokenizer: Literal["whitespace", "llama3"] = "whitespace"


class Definition(Struct, frozen=True, kw_only=True):
    operation: str
    model: str = ""
    corpus: str = "big"
    cache: Literal["warm", "cold"] = "warm"
    threaded: bool = False
    sample: Count = 128_000  # bytes of text at --size pr
    full_sample: Count | None = None  # and at --size full; all of it if unset
    first: Count | None = None  # only the first so many texts
    join: Count = 1  # lines in one text
    batch: Count | None = None  # texts in one call
    setup: Setup = Setup()
    training: Training | None = None


class _SuiteFile(Struct):
    cases: dict[str, dict[str, Any]]
    description: str = ""
    defaults: dict[str, Any] = {}


class Suite(Struct, frozen=True):
    description: str
    cases: dict[str, Definition]  # by full name


def read_suite(path: Path) -> Suite:
    file = read_toml(path, _SuiteFile)
    cases = {}
    for name, table in file.cases.items():
        source = f"{path}, case '{name}'"
        case = validated(file.defaults | table, Definition, source)
        if (case.operation == "train") != (case.training is not None):
            raise HarnessError(f"{source}: 'training' goes with the operation 'train'. Set both or neither.")
        if not case.model and not case.training and path != SUITES / f"{CUSTOM}.toml":
            raise HarnessError(f"{source}: no model is named. Set 'model', for example to \"gpt2\".")
        cases[f"{path.stem}/{name}"] = structs.replace(
            case, model=_beside(path, case.model), corpus=_beside(path, case.corpus)
        )
    return Suite(file.description, cases)


def _beside(suite: Path, name: str) -> str:
    """A suite's own files are relative to it."""
    return str(suite.parent / name) if (suite.parent / name).is_file() else name


def suite_files(project: Project) -> dict[str, Path]:
    files = {path.stem: path for path in sorted(SUITES.glob("*.toml"))}
    for listed in project.config.suites:
        if listed.endswith(".toml"):
            path = project.folder / listed
            if path.stem in files:
                raise HarnessError(f"There is already a suite named '{path.stem}'. Rename {path}.")
            files[path.stem] = path
    return files


def select_cases(
    project: Project, suites: Sequence[str] = (), filters: Sequence[str] = (), model: str | None = None
) -> dict[str, Definition]:
    files = suite_files(project)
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
