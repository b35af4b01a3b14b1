"""Public result files, where a copy of them lies beside the checkout."""

import json
import re
from pathlib import Path

import pytest
from pytest import approx
from result_files import compare_files

from harness.errors import HarnessError
from harness.readers import read_results
from harness.render.benchstat import render_tables

FORMATS = Path(__file__).parents[3] / "shared/formats"
pytestmark = pytest.mark.skipif(not FORMATS.is_dir(), reason="the public result files are not here")

REFUSED = {"test4_run.json": "real_time", "bencher-zero.txt": "no benchmark result"}
FILES = [
    path
    for path in sorted(FORMATS.glob("*/**/*"))
    if path.suffix in (".txt", ".json", ".jsonl", ".gz") and "trees" not in path.parts
] + sorted(FORMATS.glob("criterion/trees/*"))
# Where each tool's text gives a benchmark's time, found without the readers' patterns.
TIMES = {
    "gobench": r"([\d.]+) (n)s/op",
    "criterion": r"time: +\[\S+ \S+ ([\d.]+) ([pnµum]?)s ",
    "libtest": r"([\d,.]+) (n)s/iter",
    "gbench": r"([\d.]+) ([num])s +[\d.]+ [num]s +\d",
}
PREFIXES = {"p": 1e-12, "n": 1e-9, "µ": 1e-6, "u": 1e-6, "m": 1e-3, "": 1}


def times_in(path):
    metrics = [found.metrics["time"] for found in read_results(path).benchmarks if "time" in found.metrics]
    return sorted(time for metric in metrics for time in metric.samples or [metric.summary.center])


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FORMATS)))
def test_every_file_is_read_and_equals_itself(path):
    if path.name in REFUSED:
        with pytest.raises(HarnessError, match=REFUSED[path.name]):
            read_results(path)
        return
    rows = compare_files(path, path).rows
    assert rows
    assert all(row.ratio == 1 or row.verdict == "broken" for row in rows)
    assert not any(row.suspect or row.verdict in ("regressed", "improved") for row in rows)
    if path.suffix in (".txt", ".jsonl"):
        written = re.findall(TIMES[path.relative_to(FORMATS).parts[0]], path.read_text("utf-8"))
        expected = sorted(float(value.replace(",", "")) * PREFIXES[prefix] for value, prefix in written)
        assert times_in(path) == approx(expected, rel=1e-9, abs=0)


def test_criterion_samples_have_the_median_that_criterion_found():
    for estimates in FORMATS.glob("criterion/trees/**/new/estimates.json"):
        [row] = compare_files(*[estimates.parent] * 2).rows
        assert row.base == approx(json.loads(estimates.read_text())["median"]["point_estimate"] * 1e-9)


def test_a_real_regression():
    paths = [next(FORMATS.glob(f"gobench/tokenizers/{commit}*")) for commit in ("3188ded2", "38a9a14c")]
    comparison = compare_files(*paths)
    changes = re.findall(r"[+-][\d.]+%|~", render_tables(comparison.tables[:1]))
    assert changes == ["+9.39%", "~", "+166.66%", "+238.78%", "+83.86%"]
    assert [table.unit for table in comparison.tables] == ["sec/op", "B/op", "allocs/op"]
    assert sum(row.verdict == "regressed" for row in comparison.rows) == 5
    assert comparison.exit_status == 1


def test_benchstats_own_expected_output():
    folder = FORMATS / "gobench/benchstat"
    ours = render_tables(compare_files(folder / "crc-old.txt", folder / "crc-new.txt").tables)
    assert ours.split() == (folder / "crcIgnore.stdout").read_text("utf-8").split()
