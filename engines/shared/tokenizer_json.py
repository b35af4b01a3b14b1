"""Reading the parts of a tokenizer.json, for engines that need another format."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

Component = dict[str, Any]


def read(path: str | Path) -> Component:
    document: Component = json.loads(Path(path).read_bytes())
    return document


def model_type(document: Component) -> str:
    """Older files leave the type out."""
    model = document["model"]
    implied = "BPE" if "merges" in model else "Unigram" if "unk_id" in model else "WordPiece"
    return str(model.get("type", implied))


def steps(component: Component | None) -> list[Component]:
    """A normalizer or a pre-tokenizer, with its sequences flattened."""
    if component is None:
        return []
    if component["type"] != "Sequence":
        return [component]
    parts = component.get("normalizers") or component.get("pretokenizers") or ()
    return [step for part in parts for step in steps(part)]
