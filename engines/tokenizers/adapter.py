"""Hugging Face tokenizers. 1.0 is a rewrite, so the installed version chooses the adapter."""

import importlib
from typing import Any

import tokenizers

_series = 0 if tokenizers.__version__.startswith("0.") else 1
_chosen = importlib.import_module(f"tokenizers_{_series}")
load, train = _chosen.load, _chosen.train


def plain(operation: str, result: Any) -> Any:
    if operation == "encode":
        return result.ids
    if operation == "encode_batch":
        return [encoding.ids for encoding in result]
    if operation == "offsets":
        return [encoding.offsets for encoding in result]
    if operation == "apply_template":
        return result.ids, result.type_ids
    return result
