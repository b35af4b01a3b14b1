"""From a case's definition to the files that workers read."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, structs

from harness.errors import HarnessError, suggestion
from harness.system.cache import entry, file_hash, key_of
from harness.workloads import corpora
from harness.workloads.corpus_files import file_texts
from harness.workloads.downloads import sources
from harness.workloads.models import is_standard, model_hash, model_path, reshapes_encodings, vocabulary
from harness.workloads.suites import Definition

WHOLE_CORPUS_BYTES = 1_000_000
# Raise this when the same definition starts to give other inputs, so that cached ones are rebuilt.
_SHAPING = 5
_LOOKUPS = ("token_to_id", "id_to_token")
_PR_LOOKUPS = 20_000
_UNSEEN_EVERY = 200

Size = Literal["pr", "full"]
T = TypeVar("T")


class Workload(Struct, frozen=True, kw_only=True):
    name: str
    definition: Definition
    hash: str
    model: Path | None
    items: Path  # a JSON list, with the argument of each call
    count: int  # of items
    text_bytes: int
    sampled_from: int = 0  # the size of a user's corpus that was too large to use whole

    def setup_calls(self) -> list[tuple[str, list[Any]]]:
        """The adapter's set-up methods, each with its arguments."""
        setup = self.definition.setup
        calls: list[tuple[str, list[Any]]] = []
        if setup.disable_cache:
            calls.append(("disable_cache", []))
        if setup.set_truncation:
            calls.append(("set_truncation", [setup.set_truncation]))
        if setup.add_tokens:
            calls.append(("add_tokens", [corpora.invented_tokens(setup.add_tokens)]))
        if setup.set_template:
            calls.append(("set_template", list(structs.astuple(setup.set_template))))
        return calls

    def read_items(self) -> list[Any]:
        return msgspec.json.decode(self.items.read_bytes(), type=list)


class _OwnCorpus(Struct):
    lines: list[str]
    key: str
    sampled_from: int


class _Facts(Struct):
    digest: str
    count: int
    text_bytes: int


def make_workloads(cases: dict[str, Definition], size: Size, corpus: Path | None = None) -> list[Workload]:
    models = {name: model_path(name) for name in {case.model for case in cases.values()} if name}
    own_corpus = cache(_own_corpus)
    workloads = []
    for name, case in cases.items():
        own = None
        path = corpus or (None if case.corpus in corpora.STANDARD else _corpus_file(name, case.corpus))
        if path and case.operation not in ("load", *_LOOKUPS):
            own = own_corpus(path, size)
            case = structs.replace(case, corpus=own.key, first=None if corpus else case.first)
        workloads.append(_make(name, case, size, models.get(case.model), own))
    return workloads


def input_notes(workloads: Sequence[Workload]) -> list[str]:
    """What a reader might not expect of a user's own text or model."""
    notes = []
    if size := max(workload.sampled_from for workload in workloads):
        sampled = f"{WHOLE_CORPUS_BYTES / 1e6:.0f} MB was sampled evenly"
        notes.append(f"The corpus has {size / 1e6:.1f} MB of text, of which {sampled}. --size full uses all.")
    own = {w.model for w in workloads if w.model and not is_standard(w.definition.model)}
    for settings in filter(None, map(reshapes_encodings, sorted(own))):
        notes.append(
            f"The model turns on {' and '.join(settings)}, which also shapes the ids that are decoded."
        )
    return notes


def _own_corpus(path: Path, size: Size) -> _OwnCorpus:
    lines = file_texts(path)
    if size == "full" or (total := corpora.size_in_bytes(lines)) <= WHOLE_CORPUS_BYTES:
        return _OwnCorpus(lines, key_of(lines), 0)
    lines = corpora.sample(lines, WHOLE_CORPUS_BYTES)
    return _OwnCorpus(lines, key_of(lines), total)


def _corpus_file(case: str, corpus: str) -> Path:
    if not Path(corpus).is_file():
        hint = suggestion(corpus, corpora.STANDARD)
        raise HarnessError(f"{case}: '{corpus}' is neither a file nor a standard corpus. {hint}")
    return Path(corpus)


def _make(name: str, case: Definition, size: Size, model: Path | None, own: _OwnCorpus | None) -> Workload:
    identity = structs.replace(case, model=model_hash(model) if model else "")

    def write(folder: Path) -> None:
        items, text_bytes = _items(case, size, model, own.lines if own else None, folder)
        (folder / "items.json").write_text(json.dumps(items))
        digest = key_of([file_hash(path) for path in sorted(folder.iterdir())])
        (folder / "facts.json").write_bytes(msgspec.json.encode(_Facts(digest, len(items), text_bytes)))

    folder = entry("data", key_of(_SHAPING, identity, size, sources().wheels), write)
    facts = msgspec.json.decode((folder / "facts.json").read_bytes(), type=_Facts)
    return Workload(
        name=name,
        definition=case,
        hash=key_of(identity, facts.digest),
        model=model,
        items=folder / "items.json",
        count=facts.count,
        text_bytes=facts.text_bytes,
        sampled_from=own.sampled_from if own else 0,
    )


def _items(
    case: Definition, size: Size, model: Path | None, own: list[str] | None, folder: Path
) -> tuple[list[Any], int]:
    if case.operation == "load":
        return [None], 0
    if case.operation in _LOOKUPS:
        assert model is not None
        vocab = vocabulary(model)
        keys: list[Any] = list(vocab if case.operation == "token_to_id" else vocab.values())
        return keys[:: max(1, len(keys) // _PR_LOOKUPS) if size == "pr" else 1], 0

    lines = own or corpora.corpus_lines(case.corpus)
    unseen = lines[_UNSEEN_EVERY - 1 :: _UNSEEN_EVERY] or lines
    if case.training:
        lines = [line for number, line in enumerate(lines, 1) if number % _UNSEEN_EVERY]
    target = case.sample if size == "pr" else case.full_sample
    if target and not own and not case.first:
        lines = corpora.sample(lines, target)
    texts = ["\n".join(chunk) for chunk in _chunks(lines, case.join)][: case.first]
    text_bytes = corpora.size_in_bytes(texts)
    if case.training:
        (folder / "train.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
        return [{"file": "train.txt", "unseen": unseen, **structs.asdict(case.training)}], text_bytes
    return (list(_chunks(texts, case.batch)) if case.batch else texts), text_bytes


def _chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
