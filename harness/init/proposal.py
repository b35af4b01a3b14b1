"""A harness.toml for one project, before it is written."""

import json

from msgspec import Struct

from harness.init.sources import Place

Value = str | list[str] | dict[str, str]


class Proposal(Struct, kw_only=True):
    kind: str  # as --kind spells it
    about: str  # such as "a Go module"
    folder: Place
    table: str
    settings: dict[str, Value]
    remark: str = ""  # a comment above the table
    files: dict[str, str] = {}  # to write besides
    lacking: str = ""  # what the user must do before a comparison can work
    to_fetch: list[str] = []  # ignored folders that the benchmarks read, and the checkout lacks

    def config(self) -> str:
        lines = [f"# {line}" for line in self.remark.splitlines()]
        lines.append(f"[{self.table}]")
        lines += [
            f"{key} = {_toml(value)}"
            for key, value in self.settings.items()
            if value and (key, value) != ("dir", ".")
        ]
        return "\n".join(lines) + "\n"


def _toml(value: Value) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(text)}" for key, text in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


SHORT_RUNS = "Each run is short on purpose: the harness repeats it, in pairs, until it has a verdict."
