"""Divan's trees, and cargo targets that no reader knows."""

import contextlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

from harness.errors import HarnessError
from harness.readers import read_text

TREE = """\
     Running benches/split.rs (target/release/deps/split-00112233aabbccdd)
Timer precision: 30 ns
split        fastest       │ slowest       │ median        │ mean          │ samples │ iters
├─ ascii                   │               │               │               │         │
│  ├─ 8      99 ns         │ 900 ns        │ 100 ns        │ 120 ns        │ 100     │ 3200
│  │         80.8 MB/s     │ 8.888 MB/s    │ 80 MB/s       │ 66.66 MB/s    │         │
│  ╰─ 2 kb   1.98 µs       │ 2.5 µs        │ 2 µs          │ 2.1 µs        │ 100     │ 200
│            max alloc:    │               │               │               │         │
│              2           │ 2             │ 2             │ 2             │         │
│              1 KiB       │ 1 KiB         │ 1 KiB         │ 1 KiB         │         │
│            alloc:        │               │               │               │         │
│              3           │ 3             │ 3             │ 3             │         │
│              1.5 KiB     │ 1.5 KiB       │ 1.5 KiB       │ 1.5 KiB       │         │
│            dealloc:      │               │               │               │         │
│              4           │ 4             │ 4             │ 4             │         │
│              2 KiB       │ 2 KiB         │ 2 KiB         │ 2 KiB         │         │
├─ slow      (ignored)     │               │               │               │         │
╰─ train     reading the corpus
1.49 m        │ 1.6 m         │ 1.5 m         │ 1.52 m        │ 3       │ 3

"""
CRITERION = "   Running benches/a.rs (target/release/deps/a-1)\na      time:   [9.9 ns 10 ns 10.1 ns]\n"


def centres(text, metric="time"):
    found = read_text(text, "log").benchmarks
    return {b.name: b.metrics[metric].summary.center for b in found if metric in b.metrics}


@pytest.mark.parametrize("layout", ["deps/split", "build/pieces/00112233aabbccdd/out/split"])
def test_medians_are_read_beside_criterions_results(layout):
    text = CRITERION + TREE.replace("deps/split", layout)
    times = {"a": 1e-8, "split/ascii/8": 1e-7, "split/ascii/2 kb": 2e-6, "split/train": 90}
    assert centres(text) == approx(times, abs=0, rel=1e-9)
    assert read_text(text, "log").benchmarks[-1].context == {"target": "split"}
    assert read_text(text, "log").failures == []


def test_an_argument_keeps_its_spaces():
    assert "split/ascii/2  kb" in centres(TREE.replace("2 kb ", "2  kb"))


def test_throughput_and_allocations():
    assert centres(TREE, "B/s") == {"split/ascii/8": 80e6}
    assert list(centres(TREE, "allocations").values()) == [0, 3, 0]
    assert list(centres(TREE, "bytes-allocated").values()) == [0, 1536, 0]
    assert list(centres(TREE, "peak-memory").values()) == [0, 1024, 0]


def test_one_slow_sample_hides_no_change(compare):
    assert compare(TREE, TREE).exit_status == 0
    slower = TREE.replace("99 ns ", "119 ns").replace("100 ns", "120 ns")
    assert [row.name for row in compare(TREE, slower).rows if row.verdict == "regressed"] == ["split/ascii/8"]


def test_a_panic_fails_the_benchmark_and_those_after_it(compare):
    head = TREE[: TREE.index("1.98 µs")] + "\nthread 'main' panicked at benches/split.rs:9:5:\nno\n"
    failed = {row.name for row in compare(TREE, head).rows if row.verdict == "failed"}
    assert failed == {"split/ascii/2 kb", "split/train"}


@pytest.mark.parametrize(
    ("printed", "status"),
    [
        ("count\n  Instructions:  1733\n", 2),
        ("join took 12.5 ms\n", 2),
        ("Gnuplot not found, using plotters backend\n", 0),
        ("Timer precision: 20 ns\n", 0),
    ],
)
def test_a_target_whose_figures_are_not_read_is_no_pass(compare, printed, status):
    log = f"   Running benches/own.rs (target/release/deps/own-2)\n{printed}{CRITERION}"
    comparison = compare(log, log)
    assert comparison.exit_status == status
    assert ("(target own)" in [row.name for row in comparison.rows]) == bool(status)


PIECES = re.findall(r"[\w.]+| +|\W", TREE)


@pytest.mark.filterwarnings("error")
@settings(max_examples=200, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.integers(0, len(PIECES)), st.sampled_from([*PIECES, "", "0", "²", "9" * 400])))
def test_a_damaged_tree_is_compared_or_refused(compare, changes):
    with contextlib.suppress(HarnessError):
        compare(TREE, "".join(changes.get(at, piece) for at, piece in enumerate(PIECES)))


@pytest.mark.parametrize(
    "line",
    [
        "benches/my-b.rs (target/release/deps/my_b-4813ef743811a832)",
        "benches/my-b.rs (target/release/build/my-tok/4813ef743811a832/out/my_b-4813ef743811a832)",
        "`/tok/target/release/deps/my_b-4813ef743811a832 --bench`",
        "`'/my tok/target/release/deps/my_b-4813ef743811a832' bpe/a-b --bench`",
    ],
    ids=["usual", "new layout", "verbose", "verbose and filtered"],
)
def test_a_target_is_known_however_cargo_announces_it(line):
    compiling = "     Running `rustc --extern a=/tok/target/release/deps/liba-0123456789abcdef.rlib`\n"
    log = f"     Running {line}\n{compiling}a      time:   [9.9 ns 10 ns 10.1 ns]\n"
    assert [found.context for found in read_text(log, "log").benchmarks] == [{"target": "my_b"}]
