import subprocess

import pytest

from harness.system.shell import shell_words, sole_program, takes_arguments


@pytest.mark.parametrize(
    ("command", "takes", "program"),
    [
        ("./b -test.run=^$ -test.bench=.", True, "b"),
        ("A=1 /usr/bin/go test -bench='(a|b)' 2>&1\n", True, "go"),
        ('go test -bench "a\\"|b"', True, "go"),
        ("cd x && ./b", True, "b"),
        ("./a && ./b", True, None),
        ("./b | tee out", False, None),
        ("./b > out", False, None),
        ("./b # why", False, None),
        ("./b\necho done", False, None),
    ],
)
def test_what_a_command_is(command, takes, program):
    assert takes_arguments(command) == takes
    assert next(iter(sole_program(command)), None) == program


@pytest.mark.parametrize("pipes", [1, 2])
def test_a_pipe_does_not_hide_a_kill(pipes):
    assert subprocess.call(shell_words("sh -c 'kill -9 $$'" + " | cat" * pipes)) == 137


def test_a_name_stays_text():
    name = "a b; $(echo c) `d` '\" *"
    assert subprocess.check_output([*shell_words("printf %s"), name], text=True) == name
