"""From cases' definitions to their workloads, whose files are cached."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from harness.errors import HarnessError, suggestion
from harness.system.cache import entry, file_hash, key_of
from harness.workloads import corpora, ladders
from harness.workloads.corpus_files import Corpus, read_corpus
from harness.workloads.downloads import sources
from harness.workloads.items import Size, reads_corpus, write_items
from harness.workloads.models import is_standard, model_hash, model_path
from harness.workloads.parts import parts
from harness.workloads.suites import CUSTOM, HARD, Definition
from harness.workloads.vocabulary import added_tokens, reshapes_encodings
from harness.workloads.workload import CHATS, ITEMS, OtherModel, Workload

WHOLE_CORPUS_BYTES = 1_000_000
# Raise this when the same definition starts to give other inputs, so that cached ones are rebuilt.
_SHAPING = 8
# Left out of a case's hash while they are unset.
_OPTIONAL = ("metrics", "chats", "aspect")


class _OwnCorpus(Struct):
    path: Path
    content: Corpus
    key: str
    sampled_from: int


class _InputFacts(Struct):
    digest: str
    count: int
    text_bytes: int


def make_workloads(
    cases: Mapping[str, Definition], size: Size, corpus: Path | None = None, other_model: str = ""
) -> list[Workload]:
    """`other_model` takes the place of the suite `custom`'s model, on head."""
    path_of, own_corpus = cache(model_path), cache(_own_corpus)
    workloads = []
    for name, case in cases.items():
        own = None
        standard = case.corpus in (*corpora.STANDARD, HARD)
        path = corpus or (None if standard else _corpus_file(name, case.corpus))
        if path and reads_corpus(case):
            own = own_corpus(path, size)
            case = structs.replace(case, corpus=own.key, first=None if corpus else case.first)
        custom = name.startswith(f"{CUSTOM}/")
        models = [path_of(model) for model in (case.model, other_model * custom) if model]
        if custom and case.chats and not all(map(_has_chat_template, models)):
            continue
        workload = _make(name, case, size, models[0] if models else None, own)
        if models[1:]:
            # Only a template may give the sides different input.
            items = _make(name, case, size, models[1], own).items if case.chats else None
            both = key_of(workload.hash, model_hash(models[1]))
            workload = structs.replace(workload, hash=both, other=OtherModel(models[1], items))
        workloads.append(workload)
    if not workloads:
        raise HarnessError("The model has no chat template, which these cases need. Choose other cases.")
    return workloads


def _has_chat_template(model: Path) -> bool:
    from harness.workloads.chat_templates import has_chat_template  # jinja2 is slow to import

    return has_chat_template(model)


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
    lines, chats = read_corpus(path)
    total = 0 if size == "full" else corpora.size_in_bytes(lines)
    if total > WHOLE_CORPUS_BYTES:
        lines = corpora.sample(lines, WHOLE_CORPUS_BYTES)
        chats = chats[:: -(-total // WHOLE_CORPUS_BYTES)]
    key = key_of(lines, chats) if chats else key_of(lines)
    return _OwnCorpus(path, Corpus(lines, chats), key, total * (total > WHOLE_CORPUS_BYTES))


def _corpus_file(case: str, corpus: str) -> Path:
    if not Path(corpus).is_file():
        hint = suggestion(corpus, (*corpora.STANDARD, HARD))
        raise HarnessError(f"{case}: '{corpus}' is neither a file nor a standard corpus. {hint}")
    return Path(corpus)


def _make(name: str, case: Definition, size: Size, model: Path | None, own: _OwnCorpus | None) -> Workload:
    identity = {key: value for key, value in structs.asdict(case).items() if value or key not in _OPTIONAL}
    identity["model"] = model_hash(model) if model else ""

    def write(folder: Path) -> None:
        count, text_bytes = write_items(case, size, model, own.content if own else None, folder)
        digest = key_of([file_hash(path) for path in sorted(folder.iterdir())])
        (folder / "facts.json").write_bytes(msgspec.json.encode(_InputFacts(digest, count, text_bytes)))

    # Each entry in use holds a descriptor, and most small models can share one.
    shared: dict[str, object] = {}
    if case.climbs or (case.model in parts() and case.aspect == "everything"):
        shared["model"] = added_tokens(model) if model and case.aspect else ""
    folder = entry("data", key_of(_SHAPING, identity | shared, size, sources().wheels), write)
    facts = msgspec.json.decode((folder / "facts.json").read_bytes(), type=_InputFacts)
    rungs = []
    if case.climbs:
        loads = case.operation == "load"
        rungs = ladders.added_token_ladder(case.model, folder / ITEMS) if loads else ladders.text_ladder()
    return Workload(
        name=name,
        definition=case,
        hash=key_of(identity, facts.digest),
        model=model,
        items=folder / ITEMS,
        count=facts.count,
        text_bytes=facts.text_bytes,
        sampled_from=own.sampled_from if own else 0,
        corpus_file=own.path if own else None,
        chats=folder / CHATS if case.chats else None,
        guarded=case.corpus == HARD and not case.measured,
        rungs=rungs,
    )
