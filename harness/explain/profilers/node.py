"""JavaScript: node's own CPU profiler."""

import json
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote

from harness.explain.profilers.profiler import Profiler, RawStack, StackSample
from harness.own.launch import Launch


def _attach(launch: Launch, folder: Path) -> Launch:
    script = json.dumps(str(Path(__file__).with_suffix(".cjs")), ensure_ascii=False)
    launch = launch.extended(variables={"HARNESS_PROFILE": str(folder)})
    return launch.with_prefix("NODE_OPTIONS", f"--require {script}", " ")


def _samples(path: Path) -> Iterator[StackSample]:
    profile = json.loads(path.read_bytes())
    nodes = {node["id"]: node for node in profile["nodes"]}
    root = profile["nodes"][0]["id"]
    stacks: dict[int, RawStack] = {root: ()}
    pending = [root]
    for parent in pending:
        for child in nodes[parent].get("children", ()):
            frame = nodes[child]["callFrame"]
            url = frame["url"]
            file = unquote(url.removeprefix("file://")) if url.startswith("file://") else url
            stacks[child] = (*stacks[parent], (frame["functionName"] or "(anonymous)", file or "node:"))
            pending.append(child)
    started = profile["ended"] - (profile["endTime"] - profile["startTime"]) / 1e6
    for node, microseconds in zip(profile["samples"], accumulate(profile["timeDeltas"]), strict=False):
        if nodes[node]["callFrame"]["functionName"] != "(idle)":
            yield StackSample(stacks[node], started + microseconds / 1e6)


def _read(folder: Path) -> list[StackSample]:
    return [sample for path in folder.glob("*.cpuprofile") for sample in _samples(path)]


NODE = Profiler(_attach, _read, sees_waiting=True)
