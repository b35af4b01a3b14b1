"""What 0.1.0 stored still opens. It wrote the samples itself, and the CSV files are how it showed them."""

import csv
import io
import json
from pathlib import Path

import msgspec
import pytest

from harness.history.records import load_records, record_files
from harness.runs.store import load_run

STORED = Path(__file__).with_name("stored_by_0.1.0")


def is_within(old, new):
    """A later release may add fields. The manifest's empty lists of samples are filled in on reading."""
    if isinstance(old, dict):
        return all(is_within(part, new[key]) for key, part in old.items() if (key, part) != ("values", []))
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def columns(table, *names):
    return {tuple(row[name] for name in names) for row in csv.DictReader(io.StringIO(table))}


def test_a_run_keeps_every_field_and_sample():
    run = load_run(STORED / "run")
    assert is_within(json.loads((STORED / "run/manifest.json").read_text())["run"], as_json(run))
    for side, name in enumerate(["base", "head"]):
        benchmarks = json.loads((STORED / f"run/{name}.pyperf.json").read_text())["benchmarks"]
        samples = [[value for each in found["runs"] for value in each["values"]] for found in benchmarks]
        assert [series.values[side] for case in run.cases for series in case.series] == samples


def test_a_run_is_shown_with_all_its_rows(harness, tmp_path):
    result = harness("report", STORED / "run", "--format", "csv", "--html", tmp_path / "page.html")
    kept = ("name", "metric", "unit", "base_samples", "head_samples")
    assert result.status == 1
    assert columns(result.out, *kept) >= columns((STORED / "run.csv").read_text(), *kept)
    assert ("custom/encode", "time", "regressed") in columns(result.out, "name", "metric", "verdict")
    assert "a few words on line 77" in (tmp_path / "page.html").read_text()


def test_a_history_keeps_every_field():
    stored = [json.loads(path.read_text()) for path in record_files(STORED / "history")]
    stored.sort(key=lambda record: record["created"])
    assert len(stored) == 4
    assert is_within(stored, as_json(load_records(STORED / "history")))


@pytest.mark.parametrize("in_a_clone", [True, False])
def test_a_history_is_shown_as_it_was(repo, harness, tmp_path, in_a_clone):
    repo.commit({})
    words = ("history", "--results", STORED / "history", "--format")
    cwd = repo.path if in_a_clone else tmp_path
    earlier = (STORED / "history.csv").read_text()
    kept = earlier.partition("\n")[0].split(",")
    assert columns(harness(*words, "csv", cwd=cwd).out, *kept) == columns(earlier, *kept)
    history = harness(*words, "json", cwd=cwd).json
    assert [(found["kind"], found["at"]["subject"]) for found in history["findings"]] == [
        ("step", "Commit 3")
    ]
    assert [point["subject"] for point in history["unbuilt"]] == ["Commit 2"]
