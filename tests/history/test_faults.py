"""Changed outputs, failures and what was never decided, in a history."""

import shlex

import pytest
from msgspec import structs
from simulated_history import simulate

from harness.history.analysis import analyse
from harness.history.page import history_page
from harness.history.records import PairedRatio, save_record
from harness.history.report import history_text

DIFFERS, FAILED = PairedRatio("output-changed"), PairedRatio("failed")


def with_outputs(outputs, recorded, digests=True):
    """`outputs` has a letter for what each commit gives, from the anchor on."""
    records = [r for r in simulate([0] * (len(outputs) - 1)) if r.point.depth in recorded]
    for record in records:
        anchor, parent, own = outputs[0], outputs[record.parent.depth], outputs[record.point.depth]
        if digests and len({anchor, parent, own}) > 1:
            record.entries = [structs.replace(record.entries[0], digests=(anchor, parent, own))]
        changes = {"parent": DIFFERS if own != parent else None, "anchor": DIFFERS if own != anchor else None}
        if any(changes.values()):
            record.entries.append(structs.replace(record.entries[0], metric="output", value=None, **changes))
    return records


def spans(records):
    return sorted((found.kind, found.after.depth, found.at.depth) for found in analyse(records).findings)


@pytest.mark.parametrize(
    ("outputs", "recorded", "expected", "needs_digests"),
    [
        ("aaabbbb", (1, 5, 6), [(1, 5)], False),
        ("aaabbbb", (5, 6), [(0, 5)], False),
        ("abbbbbb", (1, 5, 6), [(0, 1)], False),
        ("abbaaaa", (1, 5, 6), [(0, 1), (1, 5)], False),
        ("abbcccc", (1, 5, 6), [(0, 1), (1, 5)], True),
        ("aabbbcc", (1, 5, 6), [(1, 4), (4, 5)], True),
        ("aaaaacc", (1, 5, 6), [(4, 5)], False),
    ],
)
def test_each_change_of_output_is_reported_once(outputs, recorded, expected, needs_digests):
    for digests in {True, needs_digests}:  # 0.1.0 stored none
        assert spans(with_outputs(outputs, recorded, digests)) == [("output", *span) for span in expected]


def test_an_output_that_depends_on_the_machine_has_not_changed_again():
    records = with_outputs("abbbbb", (1, 5))
    records[1].entries = [structs.replace(entry, digests=("x", "y", "y")) for entry in records[1].entries]
    assert spans(records) == [("output", 0, 1)]


@pytest.mark.parametrize("parent", [FAILED, PairedRatio("broken")])
def test_a_case_that_now_fails_has_no_latest_value_in_any_metric(parent):
    first, *_, last = simulate([0] * 5)
    first.entries.append(structs.replace(first.entries[0], metric="peak-memory"))
    last.entries = [structs.replace(last.entries[0], value=None, parent=parent, anchor=FAILED)]
    history = analyse([first, last])
    assert spans([first, last]) == [("failure", 4 if parent == FAILED else 1, 5)]
    assert [(trend.value, trend.level, trend.ended) for trend in history.trends] == [
        (None, None, "fails")
    ] * 2
    for report in (history_text(history), history_page(history, "").partition('id="readouts"')[0]):
        assert "fails" in report and "µs" not in report


def test_growth_from_zero_among_unrecorded_commits_is_bisected_by_its_metric():
    first, *_, last = simulate([0] * 5)
    same = PairedRatio("unchanged", 1.0)
    for record, anchor in ((first, same), (last, PairedRatio("regressed"))):
        record.entries = [
            structs.replace(record.entries[0], metric="leaked-memory", parent=same, anchor=anchor)
        ]
    last.options = ["--corpus", "my texts"]
    (finding,) = analyse([first, last]).findings
    ends = [first.point.label, last.point.label]
    chosen = ["--filter", "gpt2/encode", "--metric", "leaked-memory"]
    assert shlex.split(finding.command) == ["harness", "bisect", *ends, *chosen, *last.options]


def test_every_finding_has_its_command_and_the_worst_comes_first():
    history = analyse(simulate([0, 0, 0.3, 0, 0, -0.2] * 3 + [0, 0, 2.0, 0, 0, 0.3, 0, 0]))
    text, page = history_text(history), history_page(history, "")
    assert len(history.findings) == 8
    assert all(f.command and f.command in text and f.command in page for f in history.findings)
    assert "at " + history.points[21].label in text.splitlines()[2]


UNDECIDED = PairedRatio("inconclusive", 1.0, 0.5, 2.0)


def undecided(record, **fields):
    entry = structs.replace(record.entries[0], parent=UNDECIDED, anchor=UNDECIDED, **fields)
    return structs.replace(record, entries=[entry])


def unbuilt(record):
    return structs.replace(record, entries=[], failure="error: no compiler")


@pytest.mark.parametrize(
    ("spoil", "count"),
    [
        (unbuilt, 3),
        (unbuilt, 1),
        (undecided, 3),
        (lambda record: undecided(record, wide=True), 1),
        (lambda record: structs.replace(record, complete=False), 1),
    ],
)
def test_what_was_not_built_or_decided_is_no_pass(repo, harness, spoil, count):
    records = simulate([0] * 3)
    for record in [*records[:-count], *map(spoil, records[-count:])]:
        save_record(record, repo.path / "results")
    result = harness("history")
    assert (result.status, result.out.startswith("No verdict")) == (2, True)
    assert "track" in result.out.lower()


def test_a_commit_that_did_not_build_is_no_doubt_once_a_later_one_did():
    first, second, third = simulate([0] * 3)
    history = analyse([first, unbuilt(second), third])
    assert (history.exit_status, history.headline.startswith("No change found")) == (0, True)
