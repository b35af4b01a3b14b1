"""Which way is better, for a metric that another tool names."""

import re

import pytest

from harness.comparison.directions import OPEN_DIRECTION
from harness.render.gobench import render_gobench
from harness.runs.directions import direction

NAMES = {
    "higher": "MB/s tokens/sec items_per_second tokensPerSecond ops/ms elem/s MS/s GFLOPS throughput qps",
    "lower": "time allocations cache_miss_rate errorRate ns/token p99-ns user-sec/op cycles/iter "
    "L1-misses/op peak-RSS-bytes text-bytes max_bytes_used allocs_per_iter",
    None: "hit_rate accuracy pieces tokens/op bytes/token errors/s helpers compression_ratio tokens_sec "
    "misses_avoided inverse_throughput",
}


@pytest.mark.parametrize(("better", "name"), [(key, name) for key in NAMES for name in NAMES[key].split()])
def test_direction(better, name):
    assert direction(name) == better


def log(value, unit, extra=""):
    return extra + "".join(f"BenchmarkA 9 {100 + n / 10} ns/op {value + n / 100} {unit}\n" for n in range(6))


@pytest.mark.parametrize(
    ("unit", "head", "extra", "verdict", "status"),
    [
        ("miss_rate", 30, "", "regressed", 1),
        ("miss_rate", 3, "", "improved", 0),
        ("hit_rate", 30, "", "regressed", 1),
        ("hit_rate", 9, "", "inconclusive", 2),
        ("hit_rate", 10, "", "unchanged", 0),
        ("hit_rate", 30, "Unit hit_rate better=higher\n", "improved", 0),
        ("pieces", 3, "Unit pieces better=lower\n", "improved", 0),
    ],
)
def test_an_open_direction_is_never_an_improvement(compare, unit, head, extra, verdict, status):
    comparison = compare(log(10, unit), log(head, unit, extra))
    [row] = (row for row in comparison.rows if row.metric == unit)
    assert (row.verdict, comparison.exit_status) == (verdict, status)
    assert (row.detail == OPEN_DIRECTION) == (status == 2)


def test_a_large_fall_that_noise_leaves_open_is_no_pass(compare, go_lines):
    steady = go_lines("B", *[100] * 6)
    sides = ([40, 80, 100, 100, 120, 200], [30, 60, 70, 70, 75, 80])
    assert compare(*(steady + go_lines("A", *side, unit="hit_rate") for side in sides)).exit_status == 2


@pytest.mark.parametrize("extra", ["", "Unit pieces better=lower\n", "Unit pieces better=higher\n"])
def test_gos_format_keeps_what_is_known_of_a_direction(compare, extra):
    written = render_gobench(compare(*[log(10, "pieces", extra)] * 2))
    assert re.findall("Unit .*\n", written) == [extra] * bool(extra)


def test_googles_console_marks_its_rates(compare):
    sides = ("".join(f"BM_A  5 ns  5 ns  10 Words={rate}.{n}k/s\n" for n in range(6)) for rate in (100, 200))
    assert [row.verdict for row in compare(*sides).rows if row.metric == "Words"] == ["improved"]
