import subprocess
import sys
from pathlib import Path

import pytest

from harness.own.launch import Launch
from harness.own.program import Program
from harness.own.tools import Criterion, GoogleBenchmark, GoTest, Libtest, Tool
from harness.rounds.budget import Budget


def launch(words):
    return Launch(words.split(), Path(), {})


def test_a_selection_replaces_the_projects_filter_and_keeps_its_options():
    assert Libtest().only(launch("b enc --skip slow --bench"), ["a::b"]).words[1:] == [
        *("--skip", "slow", "--bench"),
        *("--exact", "a::b"),
    ]
    given = launch("b --sample-size 20 --discard-baseline enc --bench")
    assert Criterion((0, 5), False).only(given, ["a+"]).words[1:] == [
        *("--sample-size", "20", "--discard-baseline", "--bench"),
        r"^(a\+)$",
    ]


def test_the_projects_own_length_wins(tmp_path):
    assert GoTest().shortened(launch("b"), tmp_path).words == ["b", "-test.benchtime=10ms", "-test.count=3"]
    own = launch("b").extended(["-test.benchtime=1s"])
    assert GoTest().shortened(own, tmp_path) == own
    assert GoTest().shortened(launch("b -test.benchtime=3x"), tmp_path).words == ["b", "-test.benchtime=3x"]


@pytest.mark.parametrize(
    ("version", "given", "added"),
    [
        ((0, 4), "--sample-size 20", "--warm-up-time --measurement-time --nresamples --noplot"),
        ((0, 4), "--sample-size=20 -n", "--warm-up-time --measurement-time --nresamples"),
        (
            (0, 4),
            "--output-format bencher -n",
            "--warm-up-time --measurement-time --sample-size --nresamples",
        ),
        ((0, 5), "--quick -vn", "--nresamples"),
        ((0, 4), "--save-baseline no--quick", "--quick --measurement-time --noplot"),
    ],
)
def test_criterion_gets_no_flag_that_it_refuses_beside_the_projects(tmp_path, version, given, added):
    words = Criterion(version, False).shortened(launch(f"b {given}"), tmp_path).words
    assert [word.partition("=")[0] for word in words[1 + len(given.split()) :]] == added.split()


def test_a_variable_that_the_command_sets_still_gets_our_prefix():
    given = Launch(["sh", "-c", 'MY_LIST=a; LIST="b c" printenv LIST'], Path(), {})
    assert subprocess.check_output(given.with_prefix("LIST", "x y", ":").words) == b"x y:b c\n"


# Each release's complaint comes where the real one does: on standard error, the newer in mid-JSON.
GOOGLE = """
length = os.environ["BENCHMARK_MIN_TIME"]
print('{\\n  "context": {},\\n  "benchmarks": [', flush=True)
if NEW and not length.endswith("s"):
    os.write(2, b"-- LOG(0): Value passed to --benchmark_min_time should have a suffix. Eg., `30s`.")
print('    {\\n      "name": "%s", "real_time": 5, "cpu_time": 5\\n    }\\n  ]\\n}' % length)
"""


@pytest.mark.parametrize(("new", "lengths"), [(True, ["0.02", "0.02s"]), (False, ["0.02", "0.02"])])
@pytest.mark.parametrize("tool", [Tool, GoogleBenchmark])
def test_each_google_benchmark_release_gets_the_length_as_it_spells_it(new, lengths, tool):
    words = [sys.executable, "-IS", "-c", f"import os; NEW = {new}{GOOGLE}"]
    program = Program(Launch(words, Path(), {}), tool(), None)
    assert [name for _ in lengths for name in program.run(None, Budget(60), None).found] == lengths


def test_an_unknown_tool_is_refused(scripted, harness):
    scripted.configure('tool = "criterium"')
    scripted.commit("base", {"A": 100})
    result = harness("list")
    assert result.status == 2 and "Did you mean 'criterion'?" in result.err
