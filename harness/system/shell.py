"""How a user's shell command is started, and what can be told about it without running it."""

import os
import re
import shlex
import shutil
from functools import cache
from itertools import pairwise
from pathlib import PurePath

from harness.system import children

_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.S)
_OPERATOR = re.compile(r"[;|&<>()`#\n]")
_CHANGE_OF_FOLDER = re.compile(r"^\s*cd [^;|&\n]+&&")
_ASSIGNMENT = re.compile(r"\w+=")


def _operators(command: str) -> str:
    return "".join(_OPERATOR.findall(_QUOTED.sub("", command.strip()).replace("2>&1", "")))


def takes_arguments(command: str) -> bool:
    """Whether words added at the end reach the last program, as in `cd x && ./bench`."""
    return not _operators(command).replace("&&", "")


def sole_program(command: str) -> list[str]:
    """The name and arguments of a command that runs one program and nothing else; otherwise empty."""
    command = _CHANGE_OF_FOLDER.sub("", command)
    try:
        words = [] if _operators(command) else shlex.split(command)
    except ValueError:
        return []
    while words and _ASSIGNMENT.match(words[0]):
        del words[0]
    return [PurePath(words[0]).name, *words[1:]] if words else []


def shell_words(command: str) -> list[str]:
    """It stops at the first failure. Further words travel as arguments, so the shell never parses them."""
    # `| tee` must not hide a crash, and Debian's sh has no pipefail.
    piped = "|" in command.replace("||", "") and not takes_arguments(command)
    shell = (shutil.which("bash") or "sh", "-o", "pipefail") if piped else ("sh",)
    script = f'{command.strip()} "$@"' if takes_arguments(command) else _checked(command, shell)
    return [*shell, "-e", "-c", script, "sh"]


@cache
def _checked(command: str, shell: tuple[str, ...]) -> str:
    """`-e` overlooks a failure of `a` in `a && b; c`, so each statement's status is raised again."""

    def ends_statement(end: int) -> bool:
        # The shell knows its own grammar: anywhere else, a closing brace does not parse.
        block = f"{{ {command[:end]} }}".encode()
        return children.exchange([*shell, "-n"], block, os.environ).returncode == 0

    separators = (found.end() for found in re.finditer(r"[;\n]", command.rstrip()))
    cuts = [0, *filter(ends_statement, separators), len(command)]
    return "_status() { return $?; }; " + " _status; ".join(command[a:b] for a, b in pairwise(cuts))
