"""The bundled `tokenizers` adapter, with the slowdown and the host that plant.json beside it names.

Both sides run this same code; base's size is zero.
"""

import json
from pathlib import Path
from typing import Any

import adapter
import rough
import slowdowns

SETTINGS = json.loads(Path(__file__).with_name("plant.json").read_text())
_PLANTABLE = ("encode", "encode_batch", "decode", "decode_stream")
_SERIAL = ("encode", "decode", "decode_stream", "token_to_id", "id_to_token", "pretokenize", "apply_template")
_PARALLEL = ("encode_batch", "decode_batch", "offsets")
_host = rough.Host(rough.speeds()) if SETTINGS["rough"] else None


def _load(path: str) -> Any:
    engine = adapter.load(path)
    for name in _PLANTABLE:
        chosen = name == SETTINGS["operation"] and Path(path).stat().st_size == SETTINGS["model_bytes"]
        plant = slowdowns.Plant(getattr(engine, name), SETTINGS["shape"], SETTINGS["size"] if chosen else 0.0)
        setattr(engine, name, plant.call)
    if _host:
        for name in (*_SERIAL, *_PARALLEL):
            setattr(engine, name, _host.slowed(getattr(engine, name), parallel=name in _PARALLEL))
    return engine


load = _host.slowed(_load) if _host else _load
train = _host.slowed(adapter.train, parallel=True) if _host else adapter.train
plain = adapter.plain
