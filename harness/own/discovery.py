"""From a side's `run` command to the programs that hold its benchmarks."""

import os
import re
from contextlib import suppress
from pathlib import Path

from harness.environments.cargo import read_manifest
from harness.environments.environment import Environment
from harness.errors import HarnessError, suggestion
from harness.own import capture, tools
from harness.own.launch import Launch
from harness.own.program import Program
from harness.own.result_files import ResultFiles
from harness.settings.config import Command
from harness.system import children, shell

_CARGO_HASH = re.compile(r"-[0-9a-f]{16}$")
_TOOLS = ("go", "criterion", "divan", "google-benchmark", "pytest-benchmark")
_RUST_OPTIONS = {"--test-threads": "libtest", "--nresamples": "criterion", "--sample-count": "divan"}
_HELP_SECONDS = 10.0


def programs_of(environment: Environment) -> dict[str, Program]:
    """Keyed by a label that is the same on both sides. Raises CommandFailed if they do not compile."""
    command = environment.plan.command
    assert command
    if command.tool and command.tool not in _TOOLS:
        raise HarnessError(f"[command]: unknown tool '{command.tool}'. {suggestion(command.tool, _TOOLS)}")
    files = ResultFiles(environment, command.results) if command.results else None
    whole = Launch(shell.shell_words(command.run), environment.directory, environment.variables())

    def place(launch: Launch) -> str:
        return os.path.relpath(launch.folder.resolve(), environment.directory.resolve())

    programs = {}
    match [word for word in shell.sole_program(command.run) if not word.startswith("+")]:
        case ["go", "test", *_]:
            for launch in capture.go_launches(whole):
                programs[place(launch)] = Program(launch, tools.GoTest(), files)
        case ["cargo", "bench", *_]:
            for launch in sorted(capture.cargo_launches(whole), key=lambda launch: launch.words):
                program = launch.folder / launch.words[0]
                if not program.resolve().is_relative_to(environment.tree):
                    raise HarnessError(
                        f"'run' has Cargo build {program}, outside the side's own copy, so both sides would "
                        "run the same program. Remove the --target-dir or --config that sends it there."
                    )
                tool = _rust_tool(launch, command.tool, keeps_results=files is not None)
                label = os.path.normpath(f"{place(launch)}/{_CARGO_HASH.sub('', program.name)}")
                # A library, a binary and a benchmark may share one name.
                label += "" if type(tool) is not tools.Libtest else " libtest"
                while label in programs:
                    label += "'"
                programs[label] = Program(launch, tool, files)
    return dict(sorted(programs.items())) or {"": Program(whole, _shell_tool(command), files)}


def _rust_tool(launch: Launch, named: str, keeps_results: bool) -> tools.Tool:
    """Targets differ, as a library's tool is libtest. So `named` serves only one that gives no answer."""
    with suppress(children.CommandFailed):
        question = [*launch.words[:1], "--help"]
        usage = children.run(question, cwd=launch.folder, env=launch.variables, timeout=_HELP_SECONDS)
        named = next((name for option, name in _RUST_OPTIONS.items() if option in usage), "")
    if named == "criterion":
        return tools.Criterion(_criterion_release(launch.folder), keeps_results)
    return {"libtest": tools.Libtest, "divan": tools.Divan}.get(named, tools.Tool)()


def _criterion_release(crate: Path) -> tuple[int, ...]:
    """The earliest in the nearest lock file, since a later release takes an earlier one's flags."""
    locks = (folder / "Cargo.lock" for folder in (crate, *crate.parents))
    locked = next((read_manifest(lock) for lock in locks if lock.is_file()), {}).get("package", ())
    versions = (each["version"] for each in locked if each["name"] == "criterion")
    return min((tuple(map(int, version.split(".")[:2])) for version in versions), default=(1, 0))


def _shell_tool(command: Command) -> tools.Tool:
    if command.tool == "pytest-benchmark" or re.search(r"(^|[\s/])py\.?test(\s|$)", command.run):
        return tools.Pytest()
    is_go = command.tool == "go" or re.search(r"\s--?test\.bench[=\s]", command.run.rpartition("&&")[2])
    if is_go and shell.takes_arguments(command.run):
        return tools.GoTest()
    return tools.GoogleBenchmark() if command.tool == "google-benchmark" else tools.Tool()
