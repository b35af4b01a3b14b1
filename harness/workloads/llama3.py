"""Llama 3's tokenizer.json, rebuilt from Meta's ranks because the Hub's copy is gated."""

import base64
import json
import zipfile
from pathlib import Path

from harness.workloads.downloads import MODEL_FILE, wheel_path

PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_SPECIAL_COUNT = 256
_NAMED_SPECIALS = {
    0: "begin_of_text",
    1: "end_of_text",
    6: "start_header_id",
    7: "end_header_id",
    9: "eot_id",
}


def write_model(folder: Path) -> None:
    with zipfile.ZipFile(wheel_path("llama3")) as wheel:
        lines = wheel.read("llama_models/llama3/tokenizer.model").splitlines()
    alphabet = _byte_alphabet()
    vocab = {
        base64.b64decode(token).decode("latin-1").translate(alphabet): int(rank)
        for token, rank in map(bytes.split, lines)
    }
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}
    split = {"type": "Split", "pattern": {"Regex": PATTERN}, "behavior": "Isolated", "invert": False}
    model = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": _special_tokens(len(vocab)),
        "normalizer": None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, byte_level]},
        "post_processor": byte_level,
        "decoder": byte_level,
        "model": {
            "type": "BPE",
            "dropout": None,
            "unk_token": None,
            "continuing_subword_prefix": None,
            "end_of_word_suffix": None,
            "fuse_unk": False,
            "byte_fallback": False,
            "ignore_merges": True,
            "vocab": vocab,
            "merges": _merges(vocab),
        },
    }
    (folder / MODEL_FILE).write_text(json.dumps(model, ensure_ascii=False), encoding="utf-8")


def _byte_alphabet() -> dict[int, int]:
    """Byte-level BPE spells the bytes that have no visible character with those from U+0100 on."""
    hidden = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
    return {byte: 0x100 + index for index, byte in enumerate(hidden)}


def _merges(vocab: dict[str, int]) -> list[str]:
    """Every split of a token into two known tokens, as the "a b" strings that old releases need too."""
    splits = sorted(
        (rank, vocab[token[:cut]], f"{token[:cut]} {token[cut:]}")
        for token, rank in vocab.items()
        for cut in range(1, len(token))
        if token[:cut] in vocab and token[cut:] in vocab
    )
    return [merge for _, _, merge in splits]


def _special_tokens(first_id: int) -> list[dict[str, object]]:
    reserved = (f"reserved_special_token_{number}" for number in range(_SPECIAL_COUNT))
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return [
        {
            "id": first_id + index,
            "content": f"<|{_NAMED_SPECIALS.get(index) or next(reserved)}|>",
            **flags,
            "special": True,
        }
        for index in range(_SPECIAL_COUNT)
    ]
