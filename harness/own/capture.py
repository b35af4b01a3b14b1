"""Learning which programs `go test` or `cargo bench` would start, so that rounds can start them directly.

Both drivers take longer to check their build than a short benchmark takes to run.
"""

import json
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

from harness.environments.wheels import BUILD_TIMEOUT
from harness.own.launch import Launch
from harness.system import children

_RUNNER = "harness-capture"

# Stands in for each program. Go deletes its test programs afterwards, so those are copied.
_RECORD = """
import json, os, shutil, sys, tempfile
folder, keep, *words = sys.argv[1:]
place = tempfile.mkdtemp(dir=folder)
if keep:
    words[0] = shutil.copy(words[0], place)
with open(os.path.join(place, "launch.json"), "w") as file:
    json.dump([words, os.getcwd(), dict(os.environ)], file)
"""


def go_launches(driver: Launch) -> list[Launch]:
    flags = _ask(driver, "go env GOFLAGS").rpartition("\n")[2]
    flags = flags if flags.startswith("-") else ""
    launches = _capture(driver, "GOFLAGS", f"{flags} -exec={_RUNNER}", keep=True)
    for launch in launches:
        # `go test -json` asks for markers that only it can read.
        launch.words[:] = [word for word in launch.words if word != "-test.v=test2json"]
    return launches


def cargo_launches(driver: Launch) -> list[Launch]:
    host = _ask(driver, "rustc -vV").partition("host: ")[2].partition("\n")[0]
    return _capture(driver, f"CARGO_TARGET_{re.sub('[-.]', '_', host).upper()}_RUNNER", _RUNNER, keep=False)


def _ask(driver: Launch, question: str) -> str:
    return children.run(
        ["sh", "-c", question], cwd=driver.folder, env=driver.variables, timeout=BUILD_TIMEOUT
    )


def _capture(driver: Launch, variable: str, value: str, keep: bool) -> list[Launch]:
    folder = Path(tempfile.mkdtemp(dir=children.scratch()))
    record = shlex.join([sys.executable, "-IS", "-c", _RECORD, str(folder), "keep" * keep])
    (folder / _RUNNER).write_text(f'#!/bin/sh\nexec {record} "$@"\n')
    (folder / _RUNNER).chmod(0o700)
    hooked = driver.with_prefix("PATH", str(folder), os.pathsep).extended(variables={variable: value})
    children.run(hooked.words, cwd=hooked.folder, env=hooked.variables, timeout=BUILD_TIMEOUT)
    launches = []
    for file in folder.glob("*/launch.json"):
        words, place, variables = json.loads(file.read_text())
        variables[variable] = driver.variables.get(variable, "")
        launches.append(Launch(words, Path(place), variables))
    return launches
