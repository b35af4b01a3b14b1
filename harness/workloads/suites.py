"""Suites as they are declared in TOML."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from harness.bundle import SUITES
from harness.errors import HarnessError, suggestion
from harness.settings.files import read_toml, validated

CUSTOM = "custom"

ON_BATCHES = ("encode_batch", "decode_batch", "offsets", "concurrent")
ON_TEXTS = ("encode", "decode", "decode_stream", "pretokenize", "template_single", "template_pair")
_OPERATIONS = (*ON_BATCHES, *ON_TEXTS, "load", "train", "token_to_id", "id_to_token")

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
    cases: Annotated[dict[str, dict[str, Any]], Meta(min_length=1)]
    description: str = ""
    defaults: dict[str, Any] = {}


class Suite(Struct, frozen=True):
    description: str
    cases: dict[str, Definition]  # by full name


def read_suite(path: Path, locate: Callable[[Path], Path] = Path) -> Suite:
    """`locate` gives a revision's version of the suite and of its files."""

    def beside(name: str) -> str:
        return str(found) if name and (found := locate(path.parent / name)).is_file() else name

    file = read_toml(locate(path), _SuiteFile)
    cases = {}
    for name, table in file.cases.items():
        source = f"{path}, case '{name}'"
        case = validated(file.defaults | table, Definition, source)
        if problem := _problem(case, needs_model=path != SUITES / f"{CUSTOM}.toml"):
            raise HarnessError(f"{source}: {problem}")
        cases[f"{path.stem}/{name}"] = structs.replace(
            case, model=beside(case.model), corpus=beside(case.corpus)
        )
    return Suite(file.description, cases)


def _problem(case: Definition, needs_model: bool) -> str:
    operation = case.operation
    if not operation.isidentifier():
        return f"'{operation}' is no name of a method. {suggestion(operation, _OPERATIONS)}"
    if (operation == "train") != (case.training is not None):
        return "'training' goes with the operation 'train'. Set both or neither."
    if needs_model and not case.model and not case.training:
        return "no model is named. Set 'model', for example to \"gpt2\"."
    if operation in ON_BATCHES and not case.batch:
        return f"'{operation}' takes a list of texts. Set 'batch', for example to 1000."
    if operation in ON_TEXTS and case.batch:
        return f"'{operation}' takes one text. Remove 'batch', or set 'join' for longer texts."
    if operation.startswith("template_") and not case.setup.set_template:
        return f"'{operation}' needs a template. Set 'setup.set_template'."
    return ""
