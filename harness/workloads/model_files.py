"""The files in a model's folder that make up its tokenizer. Weights and code are never among them."""

import codecs
import json
from pathlib import Path
from typing import Any

from harness.errors import HarnessError
from harness.settings.files import read_text
from harness.workloads.lfs import refuse_pointer

MODEL_FILE = "tokenizer.json"
CONFIG_FILE = "tokenizer_config.json"
SPECIAL_TOKENS_FILE = "special_tokens_map.json"
TEMPLATE_FILES = ("additional_chat_templates/default.jinja", "chat_template.jinja")
# By name, since a mirror of the Hub may be unable to list a repository.
OTHER_FILES = (
    CONFIG_FILE,
    SPECIAL_TOKENS_FILE,
    *TEMPLATE_FILES,
    "additional_chat_templates/tool_use.jinja",
    "chat_template.json",
    "added_tokens.json",
    "config.json",
    "vocab.json",
    "vocab.txt",
    "merges.txt",
    "tokenizer.model",
    "spiece.model",
    "spm.model",
    "sentencepiece.model",
    "sentencepiece.bpe.model",
)
MAX_MODEL_BYTES = 200_000_000
REMEDY = f"Give a {MODEL_FILE}, as `Tokenizer.save` or `save_pretrained` of a fast tokenizer writes it."


def read_files(model: Path, source: str) -> dict[str, bytes]:
    """The checked content of a model's files by name, with no BOM or CRLF. `source` names it in errors."""
    text = read_text(model, MAX_MODEL_BYTES, REMEDY)
    refuse_pointer(text, source)
    files = {MODEL_FILE: text.encode()}
    # Beside a file of another name, they would belong to another model.
    for name in OTHER_FILES if model.name == MODEL_FILE else ():
        if (path := model.parent / name).is_file():
            files[name] = _read_other(path)
            refuse_pointer(files[name][:100].decode(errors="replace"), f"{name} beside {source}")
    for name in files.keys() & {CONFIG_FILE, SPECIAL_TOKENS_FILE}:
        json_object(f"{name} beside {source}", files[name], "Correct it, or remove it.")
    return files


def write_files(files: dict[str, bytes], source: str, folder: Path) -> None:
    if not isinstance(json_object(source, files[MODEL_FILE], REMEDY).get("model"), dict):
        raise HarnessError(f"{source} has no 'model' object. {REMEDY}")
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def json_object(source: str, content: bytes, remedy: str) -> dict[str, Any]:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise HarnessError(f"{source} is not valid JSON: {error}. {remedy}") from None
    if not isinstance(document, dict):
        raise HarnessError(f"{source} is not a JSON object. {remedy}")
    return document


def _read_other(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise HarnessError(f"{path} is too large for a tokenizer's file. Move it out of that folder.")
        content = path.read_bytes()
    except OSError as error:
        raise HarnessError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    return (
        content if path.suffix == ".model" else content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    )
