"""Loading an extension module from another link of the same code."""

from __future__ import annotations

import copy
import json
import os
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType


def install() -> None:
    stand_ins: dict[str, str] = json.loads(os.environ.get("HARNESS_STAND_INS", "{}"))
    create = ExtensionFileLoader.create_module

    def create_module(self: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
        if spec.origin not in stand_ins:
            return create(self, spec)
        other = copy.copy(spec)
        other.origin = stand_ins[spec.origin]
        module = create(self, other)
        module.__file__ = spec.origin  # a module may look for its data beside itself
        return module

    if stand_ins:
        ExtensionFileLoader.create_module = create_module  # type: ignore[method-assign]
