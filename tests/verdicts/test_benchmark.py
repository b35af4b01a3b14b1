"""The benchmark's own arithmetic: a wrong plant or table would misreport the harness."""

import json
import time
from statistics import fmean

import pytest
from click.testing import CliRunner

from benchmarks.verdicts.__main__ import main, pending
from benchmarks.verdicts.calibration import calibrate
from benchmarks.verdicts.cells import CELLS
from benchmarks.verdicts.projects.planted import rough, slowdowns
from benchmarks.verdicts.table import render


def row(name="gpt2/encode", verdict="unchanged", ratio=1.0):
    rounds = [ratio * noise for noise in (0.999, 1.001) * 2]
    judged = {"verdict": verdict, "ratio": ratio, "threshold": 0.02, "round_ratios": rounds}
    return {"name": name, "metric": "time"} | judged


def result(cell, *rows, status=0, **more):
    common = {"cell": cell, "number": 0, "commit": "abc", "unit": 10.0, "seconds": 25.0}
    return common | {"status": status, "row_count": len(rows), "rows": rows} | more


def test_cells_take_turns_and_a_run_resumes():
    assert pending(set(), 2, ()) == [(cell, number) for number in (0, 1) for cell in CELLS]
    assert pending({"quiet/one/same/0"}, 2, ("quiet/one/same/*",)) == [("quiet/one/same", 1)]


def test_the_table_prints_without_measuring(tmp_path):
    (tmp_path / "results.jsonl").write_text(json.dumps(result("quiet/suites/same", row())) + "\n")
    done = CliRunner().invoke(main, [str(tmp_path), "--minutes=0"])
    assert done.exit_code == 0
    assert "all decided in 1 of 1; 25.0 s = 2.50 U" in done.stdout
    assert "1000 of 1000, from 4 rounds of 1 runs" in done.stdout


def test_a_glob_that_matches_nothing_is_refused(tmp_path):
    assert "matches no job" in CliRunner().invoke(main, [str(tmp_path), "--only=quiet"]).output


def test_only_the_planted_row_counts_as_found():
    plant = {"plant": "gpt2-encode", "target": ["gpt2/encode", "time"], "affected": ["gpt2/encode", "edge/x"]}
    others = row("edge/x", "regressed"), row("bert/decode", "improved")
    table = render(
        [
            result("quiet/suites/slower", row(verdict="regressed", ratio=1.04), status=1, **plant),
            result(
                "quiet/suites/slower", row(verdict="inconclusive", ratio=1.02), *others, status=1, **plant
            ),
            result("quiet/cost/gpt2-encode", cost=0.028),
        ]
    )
    assert "1 of 2 (exit 1 in 2; 1 other rows flagged)" in table
    assert "all decided in 1 of 2 (up to 1 undecided)" in table
    assert "+0.20 (2 runs)" in table


def test_a_command_that_gave_no_rows_is_neither_decided_nor_clean():
    table = render([result("quiet/one/same", status=2)])
    assert "all decided in 0 of 1" in table
    assert "0 of 1 (exit 2 in 1)" in table


def test_calibration_finds_the_size_that_costs_the_target():
    assert calibrate(lambda size, _: size / 3, 0.03) == pytest.approx(0.09)


@pytest.mark.parametrize("shape", ["uniform", "rare", "periodic"])
@pytest.mark.parametrize("size", [0, 0.03])
def test_a_plant_adds_its_share_of_work_and_changes_no_result(shape, size):
    lines, seen = ["x" * (length % 300) for length in range(30_000)], []
    plant = slowdowns.Plant(lambda line: seen.append(line) or line, shape, size)
    assert list(map(plant.call, lines)) == lines
    done, asked = (sum(len(line) + slowdowns._CALL_COST for line in calls) for calls in (seen, lines))
    assert done / asked == pytest.approx(1 + size, abs=0.003)


def test_the_mean_speed_runs_past_the_end_of_the_trace():
    speeds = [1.0, 0.5, 0.1]
    assert rough.Host(speeds).mean_speed(0.0025, 0.0065) == pytest.approx(fmean([0.1, *speeds, 1.0]))


def test_a_rough_host_bills_cpu_time_and_not_waiting():
    def work():
        time.sleep(0.05)
        end = time.thread_time() + 0.02
        while time.thread_time() < end:
            pass

    started = time.thread_time()
    rough.Host([0.25]).slowed(work)()
    assert time.thread_time() - started == pytest.approx(0.08, rel=0.25)
