"""Each reader, on a small file with that format's traps."""

import json
from pathlib import Path

import pytest
from pytest import approx

from harness.errors import HarnessError
from harness.readers import read_results, read_text

SAMPLES = Path(__file__).parent / "samples"


def figures(results):
    """Samples as a list, and a summary as (low, centre, high)."""
    return {
        (benchmark.name, name): metric.samples
        or (metric.summary.low, metric.summary.center, metric.summary.high)
        for benchmark in results.benchmarks
        for name, metric in benchmark.metrics.items()
    }


EXPECTED = {
    "go.txt": {
        ("Encode/short-4", "time"): [2410e-9, 2390e-9, 2400e-9],
        ("Encode/short-4", "MB/s"): [53.11, 53.56, 53.33],
        ("Encode/short-4", "bytes-allocated"): [96] * 3,
        ("Encode/short-4", "allocations"): [3] * 3,
        ("Decode-4", "time"): [12.5e-9, 12.75e-9, 12.25e-9],
        ("Decode-4", "bytes-allocated"): [0] * 3,
        ("Decode-4", "allocations"): [0] * 3,
    },
    "go.jsonl": {("Encode-4", "time"): [2400e-9]},
    "criterion.txt": {
        ("encode short", "time"): (998e-9, 1002e-9, 1006e-9),
        ("decode/a very long name indeed", "time"): (1.99e-3, 2e-3, 2.01e-3),
        ("decode/a very long name indeed", "B/s"): (1018.9 * 2**20, 2**30, 1.005 * 2**30),
    },
    "libtest.txt": {
        ("encode long text", "time"): (1200000.25e-9, 1204500.5e-9, 1209000.75e-9),
        ("encode long text", "MB/s"): (82.6899, 83, 83.3101),
        ("decode", "time"): (306e-9, 310e-9, 314e-9),
    },
    "gbench.txt": {
        ("BM_Encode/64", "time"): [2.5e-6, 2.7e-6],
        ("BM_Encode/64", "cpu"): [2.25e-6, 2.35e-6],
        ("BM_Encode/64", "bytes_per_second"): [24.5 * 2**20, 22.5 * 2**20],
        ("BM_Encode/64", "pieces/s"): [6.4e6, 6e6],
        ("BM_Load<int, 2>", "time"): [12e-3],
        ("BM_Load<int, 2>", "cpu"): [11e-3],
        ("BM_Load<int, 2>", "misses"): [1500],
    },
    "gbench.json": {
        ("BM_Encode", "time"): [2.5e-6, 2.6e-6],
        ("BM_Encode", "cpu"): [2e-6, 2.1e-6],
        ("BM_Encode", "items_per_second"): [400000, 384615],
        ("BM_running_mean", "time"): [7e-9],
        ("BM_running_mean", "cpu"): [7e-9],
        ("BM_Load", "time"): (11e-3, 12e-3, 13e-3),
        ("BM_Load", "cpu"): (10e-3, 11e-3, 12e-3),
    },
    "pyperf.json": {("encode", "time"): [0.2, 0.4]},
    "pytest-benchmark.json": {
        ("a.py::test_encode", "time"): [0.1, 0.2, 0.3],
        ("b.py::test_encode", "time"): (0.4, 0.5, 0.7),
        ("b.py::test_load", "time"): (None, 2.0, None),
    },
    "hyperfine.json": {
        ("pieces encode", "time"): [0.19, 0.2, 0.21],
        ("pieces encode", "cpu"): (None, 0.15, None),
    },
}


@pytest.mark.parametrize("name", EXPECTED)
def test_values(name):
    results = read_results(SAMPLES / name)
    found = figures(results)
    assert found.keys() == EXPECTED[name].keys()
    for key, expected in EXPECTED[name].items():
        assert type(found[key]) is type(expected), key
        assert list(found[key]) == [value and approx(value, rel=1e-6, abs=0) for value in expected], key
    assert results.failures == []


def test_rates_are_better_when_higher_unless_a_unit_line_says_otherwise():
    text = "BenchmarkA 1 5 ns/op 2 MB/s 3 hits 4 errors/s 6 iterate\n"
    text += "Unit hits better=higher\nUnit errors/s better=lower\n"
    metrics = read_text(text, "log").benchmarks[0].metrics
    assert [name for name, metric in metrics.items() if metric.better == "higher"] == ["MB/s", "hits"]


def test_a_go_benchmark_may_print_between_its_name_and_its_result():
    results = read_text("BenchmarkLoad-4 \tloading 3 files\nloaded\n   100\t  250 ns/op\n", "log")
    assert figures(results) == {("Load-4", "time"): approx([250e-9], abs=0, rel=1e-9)}


def test_a_summary_that_recurs_is_a_sample_a_process():
    text = (SAMPLES / "libtest.txt").read_text()
    assert figures(read_text(text + text.replace("310", "330"), "log"))["decode", "time"] == approx(
        [310e-9, 330e-9]
    )


def test_appended_json_runs_add_samples():
    text = (SAMPLES / "hyperfine.json").read_text()
    assert len(figures(read_text(text * 2, "log"))["pieces encode", "time"]) == 6


def test_gbench_tables_pool_only_from_one_program_and_machine():
    text = (SAMPLES / "gbench.txt").read_text()
    same = figures(read_text(text + text.replace("2000 MHz", "2100 MHz"), "log"))
    other = figures(read_text(text + text.replace("(4 X", "(8 X"), "log"))
    assert len(same["BM_Encode/64", "time"]) == 4
    assert len(other["BM_Encode/64", "time"]) == len(other["BM_Encode/64#2", "time"]) == 2


def test_gbench_tabular_counters_and_old_rates():
    text = "Benchmark Time CPU Iterations Pieces\nBM_A 5 ns 5 ns 10 2k\n"
    text += "Benchmark Time CPU Iterations\nBM_B 5 ns 5 ns 10 2MB/s\n"
    found = figures(read_text(text, "log"))
    assert (found["BM_A", "Pieces"], found["BM_B", "bytes_per_second"]) == ([2000], [2 * 2**20])


def test_gbench_rows_pasted_without_their_header():
    assert figures(read_text("BM_A/8   5 ns   4 ns   10\n", "log"))["BM_A/8", "cpu"] == approx(
        [4e-9], abs=0, rel=1e-9
    )


def test_a_counter_that_is_not_finite_is_left_out_with_a_note():
    results = read_text("BenchmarkA 1 5 ns/op NaN hits/op\n", "log")
    assert list(figures(results)) == [("A", "time")]
    assert "hits/op" in results.notes[0]


def write_criterion_run(folder, times):
    folder.mkdir(parents=True)
    (folder / "benchmark.json").write_text(
        json.dumps({"full_id": "bpe::encode", "throughput": {"Bytes": 100}})
    )
    (folder / "sample.json").write_text(json.dumps({"iters": [1, 2], "times": times}))


def test_a_criterion_tree_gives_the_latest_run_or_the_baseline_named(tmp_path):
    write_criterion_run(tmp_path / "bpe__encode/new", [100, 400])
    write_criterion_run(tmp_path / "bpe__encode/base", [900, 1800])
    assert figures(read_results(tmp_path)) == {
        ("bpe::encode", "time"): approx([100e-9, 200e-9], abs=0, rel=1e-9),
        ("bpe::encode", "B/s"): approx([1e9, 5e8]),
    }
    assert figures(read_results(tmp_path / "bpe__encode/base"))["bpe::encode", "time"] == approx(
        [900e-9] * 2, abs=0, rel=1e-9
    )


@pytest.mark.parametrize("times", [[1], [0, 1], "none"])
def test_a_damaged_criterion_sample_is_named(tmp_path, times):
    write_criterion_run(tmp_path / "encode/new", times)
    with pytest.raises(HarnessError, match=r"sample\.json"):
        read_results(tmp_path)
