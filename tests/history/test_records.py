"""Record files as they come back from disks, editors and other people's clones."""

import json
from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from mutations import mutations
from simulated_history import simulate

from harness.history.analysis import analyse, of_package
from harness.history.records import load_records, read_records, record_files, save_record
from harness.history.report import history_csv, history_json, history_text

RECORDS = simulate([0, 0.2, 0, 0])


def test_a_record_that_an_editor_reformatted_still_opens(tmp_path):
    path = save_record(RECORDS[0], tmp_path)
    pretty = json.dumps(dict(reversed(json.loads(path.read_bytes()).items())), indent=2)
    path.write_bytes(("\ufeff" + pretty.replace("\n", "\r\n")).encode())
    assert load_records(tmp_path) == RECORDS[:1]


def test_a_changed_figure_is_refused(tmp_path):
    path = save_record(RECORDS[0], tmp_path)
    path.write_text(path.read_text().replace("0.02", "0.92"))
    records, (problem,) = read_records(tmp_path)
    assert (records, "damaged" in problem) == ([], True)


def test_this_projects_own_history_opens():
    folder = Path(__file__).parents[2] / "results"
    assert len(load_records(folder)) == len(record_files(folder)) > 0


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.data())
def test_any_records_are_refused_or_shown(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("records")
    for number, record in enumerate(data.draw(mutations(json.loads(msgspec.json.encode(RECORDS))))):
        (folder / f"{number}.record.json").write_text(json.dumps(record))
    if records := load_records(folder):
        history = analyse(of_package(records, None)[0])
        assert all(render(history) for render in (history_text, history_json, history_csv))
