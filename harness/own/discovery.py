"""From a side's `run` command to the programs that hold its benchmarks."""

import os
import re
from pathlib import Path

from harness.environments.environment import Environment
from harness.errors import HarnessError
from harness.own import capture, tools
from harness.own.launch import Launch
from harness.own.program import Program
from harness.own.result_files import ResultFiles
from harness.settings.config import Command
from harness.system import shell

_CARGO_HASH = re.compile(r"-[0-9a-f]{16}$")
_CRITERION_SOURCE = re.compile(rb"criterion-(\d+)\.(\d+)\.\d+/src")


def programs_of(environment: Environment) -> dict[str, Program]:
    """Keyed by a label that is the same on both sides. Raises CommandFailed if they do not compile."""
    command = environment.plan.recipe
    assert isinstance(command, Command)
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
                tool = _rust_tool(program, keeps_results=files is not None)
                label = os.path.normpath(f"{place(launch)}/{_CARGO_HASH.sub('', program.name)}")
                # A library, a binary and a benchmark may share one name.
                label += "" if type(tool) is not tools.Libtest else " libtest"
                while label in programs:
                    label += "'"
                programs[label] = Program(launch, tool, files)
    return dict(sorted(programs.items())) or {"": Program(whole, _shell_tool(command.run), files)}


def _rust_tool(program: Path, keeps_results: bool) -> tools.Tool:
    content = program.read_bytes()
    if b"RUST_TEST_THREADS" in content:
        return tools.Libtest()
    if b"nresamples" in content:
        source = _CRITERION_SOURCE.search(content)
        return tools.Criterion(tuple(map(int, source.groups())) if source else (1, 0), keeps_results)
    return tools.Tool()


def _shell_tool(command: str) -> tools.Tool:
    if re.search(r"(^|[\s/])py\.?test(\s|$)", command):
        return tools.Pytest()
    last = command.rpartition("&&")[2]
    if shell.takes_arguments(command) and re.search(r"\s--?test\.bench[=\s]", last):
        return tools.GoTest()
    return tools.Tool()
