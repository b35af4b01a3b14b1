"""Run as a script by the engine's Python: start.py ADAPTER [IMPORT_PATH]..."""

import faulthandler
import importlib
import sys
from types import ModuleType

if __name__ == "__main__":
    faulthandler.enable()
    # The worker's folder becomes a package of its own, so its modules cannot hide the engine's.
    package = sys.modules["harness_worker"] = ModuleType("harness_worker")
    package.__path__ = [sys.path.pop(0)]
    importlib.import_module("harness_worker.session").serve(*sys.argv[1:])
