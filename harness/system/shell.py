"""What can be told about a shell command without running it."""

import re
import shlex
import shutil
from pathlib import PurePath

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
    """Further words travel as arguments, so the shell never parses a benchmark's name."""
    script = f'{command.strip()} "$@"' if takes_arguments(command) else command
    # `| tee` must not hide a crash, and Debian's sh has no pipefail.
    piped = "|" in _operators(command.replace("||", ""))
    shell = [shutil.which("bash") or "sh", "-o", "pipefail"] if piped else ["sh"]
    return [*shell, "-c", script, "sh"]
