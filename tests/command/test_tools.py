from pathlib import Path

from harness.benchmarks.launch import Launch
from harness.benchmarks.tools import Criterion, GoTest, Libtest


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
    assert GoTest().shortened(launch("b"), tmp_path).words == ["b", "-test.benchtime=20ms"]
    assert GoTest().shortened(launch("b -test.benchtime=3x"), tmp_path).words == ["b", "-test.benchtime=3x"]
