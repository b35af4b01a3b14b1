"""Every command has an example, and every example in the help and the docs is one that the harness takes."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from harness.cli import cli

ROOT = Path(__file__).parent.parent


def commands(command=cli, name="harness"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}")


COMMANDS = dict(commands())
TEXTS = {name: command.help for name, command in COMMANDS.items()}
for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
    TEXTS[page.name] = "\n".join(page.read_text().split("```")[1::2]).replace("\\\n", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_has_an_example(name):
    assert name in COMMANDS[name].help.partition("Example")[2]


@pytest.mark.parametrize("source", TEXTS)
def test_examples_parse(source):
    for line in re.findall(r"(?m)^ *(?:[$-] )?(harness [a-z][^|>&\n]*)", TEXTS[source]):
        words = shlex.split(line, comments=True)
        length = 2 + (" ".join(words[:3]) in COMMANDS)
        assert COMMANDS[" ".join(words[:length])].make_context(line, words[length:])


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_a_quick_command_imports_nothing_slow(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "harness", *arguments]
    imported = set(re.findall(r"\| +(\w+)", subprocess.run(command, capture_output=True, text=True).stderr))
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "matplotlib", "httpx", "huggingface_hub", "rich", "pyperf"}
