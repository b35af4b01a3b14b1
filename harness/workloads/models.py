"""The tokenizer.json behind a model's name: a standard one, a file, or a Hub id."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from harness.errors import HarnessError
from harness.settings.files import read_text
from harness.system.cache import entry, file_hash, key_of
from harness.workloads import llama3
from harness.workloads.downloads import MODEL_FILE, HubModel, download_model, sources

MAX_MODEL_BYTES = 200_000_000
_REMEDY = f"Give a {MODEL_FILE}, as `Tokenizer.save` or `save_pretrained` of a fast tokenizer writes it."
_HUB_ID = re.compile(r"([\w.-]+(?:/[\w.-]+)?)(?:@([\w./-]+))?")


def is_standard(name: str) -> bool:
    return name == "llama3" or name in sources().models


def model_path(name: str) -> Path:
    if name == "llama3":
        folder = entry("data", key_of(name, sources().wheels[name]), llama3.write_model)
    elif name in sources().models:
        folder = _from_hub(sources().models[name])
    elif (path := Path(name)).is_dir() and not (path / MODEL_FILE).exists():
        raise HarnessError(f"The folder {name} holds no {MODEL_FILE}. {_REMEDY}")
    elif path.exists():
        folder = _from_file(path / MODEL_FILE if path.is_dir() else path)
    elif not name.endswith(".json") and (match := _HUB_ID.fullmatch(name)):
        folder = _from_hub(HubModel(match[1], match[2]))
    else:
        raise HarnessError(f"There is no model file {name}. Give the path of a {MODEL_FILE}, or a Hub id.")
    return folder / MODEL_FILE


@cache
def model_hash(path: Path) -> str:
    return file_hash(path)


def vocabulary(path: Path) -> dict[str, int]:
    vocab = _parse(path, path.read_text(encoding="utf-8"))["model"].get("vocab", {})
    return vocab if isinstance(vocab, dict) else {token: id_ for id_, (token, _) in enumerate(vocab)}


class _Lengths(Struct):
    padding: Any = None
    truncation: Any = None


def reshapes_encodings(path: Path) -> list[str]:
    """Which of padding and truncation the model's own file turns on."""
    with suppress(msgspec.MsgspecError, RecursionError):  # then the engine says what is wrong with it
        lengths = msgspec.json.decode(path.read_bytes(), type=_Lengths)
        return [name for name, setting in structs.asdict(lengths).items() if setting]
    return []


def _from_hub(model: HubModel) -> Path:
    def download(folder: Path) -> None:
        download_model(model, folder)
        if model.sha256 is None:
            # Or a proxy's error page would be kept as the model.
            _parse(f"What came from '{model.repository}'", read_text(folder / MODEL_FILE, MAX_MODEL_BYTES))

    return entry("data", key_of(model), download)


def _from_file(path: Path) -> Path:
    """A checked copy, so that engines never see a BOM, or a file that changes during the run."""
    text = read_text(path, MAX_MODEL_BYTES, _REMEDY)

    def copy(folder: Path) -> None:
        _parse(path, text)
        (folder / MODEL_FILE).write_text(text, encoding="utf-8")

    return entry("data", key_of(text), copy)


def _parse(source: Path | str, text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HarnessError(f"{source} is not valid JSON: {error}. {_REMEDY}") from None
    if not isinstance(document, dict) or not isinstance(document.get("model"), dict):
        raise HarnessError(f"{source} has no 'model' object. {_REMEDY}")
    return document
