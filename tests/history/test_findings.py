"""What a history reports, on seeded simulations."""

import csv
import io

import pytest
from msgspec import structs
from simulated_history import simulate

from harness.history.analysis import analyse
from harness.history.records import PairedRatio
from harness.history.report import history_csv, history_text

CREEP = [0.007] * 10


def found(records):
    return [(f.kind, f.verdict, f.after.depth, f.at.depth) for f in analyse(records).findings]


def changed(record, **fields):
    return structs.replace(record, entries=[structs.replace(record.entries[0], **fields)])


def test_flat_histories_report_nothing():
    assert sum(bool(found(simulate([0] * 50, seed))) for seed in range(100)) <= 1


@pytest.mark.parametrize("padding", [0, 20])
def test_creep_is_reported_with_its_size_and_place(padding):
    right = 0
    for seed in range(100):
        findings = analyse(simulate([0] * padding + CREEP + [0] * padding, seed)).findings
        assert any(finding.verdict == "regressed" for finding in findings)
        creep = findings[0]
        placed = abs(creep.after.depth - padding) <= 3 and abs(creep.at.depth - padding - 10) <= 3
        right += len(findings) == 1 and creep.kind == "creep" and 1.05 < creep.ratio < 1.09 and placed
    assert right >= 85


def test_steps_name_their_commits():
    changes = [0] * 10 + [0.05] + [0] * 10 + [-0.3] + [0] * 5
    expected = [("step", "improved", 21, 22), ("step", "regressed", 10, 11)]
    assert sum(found(simulate(changes, seed)) == expected for seed in range(100)) >= 95


def test_a_false_alarm_against_the_parent_is_overruled_by_the_anchor():
    records = simulate([0] * 20)
    records[9] = changed(records[9], parent=PairedRatio("regressed", 1.04, 1.03, 1.05))
    assert found(records) == []


@pytest.mark.parametrize("position", [0, 9, 19])
def test_one_wild_reading_is_not_a_change(position):
    records = simulate([0] * 20)
    records[position] = changed(records[position], anchor=PairedRatio("regressed", 1.1, 1.09, 1.11))
    assert found(records) == []


def test_a_step_among_unrecorded_commits_is_a_range_to_bisect():
    records = simulate([0] * 10 + [0.1] + [0] * 4)
    (finding,) = analyse(records[:8] + records[-1:]).findings
    assert (finding.after.depth, finding.at.depth, finding.exact) == (8, 15, False)
    assert finding.command.startswith("harness bisect ")


def test_a_new_anchor_continues_the_series():
    changes = [0] * 5 + [0.5] + [0] * 14
    history = analyse(simulate(changes)[:10] + simulate(changes, anchor=10))
    assert [finding.at.depth for finding in history.findings] == [6]
    assert history.trends[0].latest.level == pytest.approx(1.5, rel=0.04)


def test_a_renamed_case_keeps_its_past():
    records = simulate([0] * 10)
    records[5:] = [changed(record, name="gpt2/lines") for record in records[5:]]
    (trend,) = analyse(records, filters=["gpt2/encode"]).trends
    assert (trend.name, trend.former_names) == ("gpt2/lines", ["gpt2/encode"])
    assert [len(segment) for segment in trend.segments] == [10]


def test_two_cases_with_one_workload_stay_apart():
    records = simulate([0] * 4)
    for record in records[2:]:
        record.entries.append(structs.replace(record.entries[0], name="custom/encode"))
    assert sorted(trend.name for trend in analyse(records).trends) == ["custom/encode", "gpt2/encode"]


def test_a_changed_workload_starts_a_segment_and_is_not_a_step():
    # The new workload feels an old change that the first one did not.
    records = simulate([0] * 20)[:10] + simulate([0.2] + [0] * 19, workload="other")[10:]
    history = analyse(records)
    assert [len(segment) for segment in history.trends[0].segments] == [10, 10]
    assert history.findings == []
    assert "The workload changed" in history_text(history)


def test_memory_too_small_to_count_does_not_creep():
    tiny = PairedRatio("unchanged", 3.0, 2.9, 3.1)
    assert found([changed(record, anchor=tiny) for record in simulate([0] * 10)]) == []


def test_csv_has_a_line_for_each_commit_and_keeps_text_as_text():
    records = simulate([0, 0.5], name="=cmd()")
    rows = list(csv.DictReader(io.StringIO(history_csv(analyse(records)))))
    assert [row["commit"] for row in rows] == [record.point.id for record in records]
    assert (rows[1]["name"], rows[1]["parent_verdict"]) == ("'=cmd()", "regressed")
    assert float(rows[1]["anchor_ratio"]) == pytest.approx(1.5, rel=0.04)


def test_changed_output_is_not_reported_again_by_a_comparison_that_reaches_past_it():
    records = simulate([0] * 4)
    differs = PairedRatio("output-changed", None, None, None)
    records[1:3] = [changed(r, metric="output", value=None, parent=differs) for r in records[1:3]]
    records[2].parent = records[1].parent
    assert [finding.at.depth for finding in analyse(records).findings] == [2]
