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


@pytest.mark.parametrize(
    "command",
    [
        "false\ntrue",
        "false; true",
        "false && true\ntrue",
        "cd absent && true; true",
        "(false; true)",
        "for word in a b; do false; true; done",
        "false | cat\ntrue",
        "# it's one\nfalse | cat # it's another",
        "cat <<END\na; b\nEND\nfalse && true\ntrue",
    ],
)
def test_no_failure_is_hidden_by_what_follows(command):
    assert subprocess.call(shell_words(command))


@pytest.mark.parametrize(
    "command",
    [
        "\n\necho 'a;\nb' \\; c;\necho d # e; f\n",
        "false || echo a\necho b &&\n  echo c",
        "if false; then echo a; else echo b; fi; echo c",
        "cat <<END\na; b\nEND\necho c",
        "case a in\n a) echo b;;\n *) echo c;;\nesac\nf() { echo d; }; f",
        "echo a \\\n  b | cat; true &\nwait",
    ],
)
def test_a_script_that_works_means_what_it_does_to_the_shell(command):
    assert subprocess.check_output(shell_words(command)) == subprocess.check_output(["sh", "-c", command])


@pytest.mark.parametrize("key", ["run", "build"])
@pytest.mark.parametrize("between", ["\n", "; "])
def test_a_first_step_that_fails_in_head_fails_the_comparison(repo, compare, key, between):
    commands = {"run": "echo BenchmarkA 100 5 ns/op", "build": "true"}
    commands[key] = f"sh step{between}{commands[key]}"
    config = "[command]\n" + "".join(f"{name} = '''{text}'''\n" for name, text in commands.items())
    repo.commit({"harness.toml": config, "step": "true"})
    repo.commit({"step": "false"})
    assert compare().status == 1
