import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import HarnessError
from harness.runs.destinations import prepare
from harness.runs.files import write_whole
from harness.runs.model import Case, Outcome, Run, Series, Shard, Side
from harness.runs.shards import merge_shards, shard_of
from harness.runs.store import encode_run, load_run, make_room


def save_run(run, folder):
    write_whole({folder / name: content for name, content in encode_run(run).items()})


def run_of(cases, paired=True, **fields):
    return Run(
        paired=paired,
        sides=[Side(label=label, kind="revision") for label in "ab"],
        cases=[
            Case(
                name=name,
                outcomes=[Outcome()] * 2,
                series=[Series(metric="time", unit="second", values=[v, v])],
            )
            for name, v in cases.items()
        ],
        **fields,
    )


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.text(), st.lists(st.floats(allow_nan=False, allow_infinity=False))))
def test_a_run_comes_back_whole(tmp_path_factory, cases):
    folder = tmp_path_factory.mktemp("run")
    run = run_of(cases, paired=False)  # another tool's file may hold any figure
    save_run(run, folder)
    assert load_run(folder) == run


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("head.pyperf.json", "1.5", "2.5"), ("manifest.json", "0.02", "0.92"), ("manifest.json", "}]", "")],
)
def test_damage_is_refused(tmp_path, name, old, new):
    save_run(run_of({"a": [1.5]}), tmp_path)
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    with pytest.raises(HarnessError, match="damaged"):
        load_run(tmp_path)


def test_a_run_that_an_editor_reformatted_still_opens(tmp_path):
    run = run_of({"naïve": [1.5e-7, 2.0]})
    save_run(run, tmp_path)
    for file in tmp_path.iterdir():
        pretty = json.dumps(json.loads(file.read_bytes()), indent=2, sort_keys=True)
        file.write_bytes(("\ufeff" + pretty.replace("\n", "\r\n")).encode())
    assert load_run(tmp_path) == run


def test_reusing_a_folder_keeps_the_earlier_run_and_never_overwrites_other_files(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    save_run(run_of({"a": [1.5]}), tmp_path / "out")
    make_room(tmp_path / "out")
    assert [load_run(folder) for folder in (tmp_path / "cache" / "runs").iterdir()] == [run_of({"a": [1.5]})]
    (tmp_path / "out" / "manifest.json").write_text('{"name": "my web app"}')
    with pytest.raises(HarnessError, match="another folder"):
        make_room(tmp_path / "out")


@pytest.mark.parametrize("side", [".", "manifest.json", "base.pyperf.json"])
def test_a_side_is_never_cleared_away(tmp_path, side):
    save_run(run_of({"a": [1.5]}), tmp_path)
    with pytest.raises(HarnessError, match="holds one of the sides"):
        prepare(None, tmp_path, [tmp_path / side])


def test_sample_files_of_the_users_own_are_not_overwritten(tmp_path):
    (tmp_path / "base.pyperf.json").write_text("{}")
    with pytest.raises(HarnessError, match="would be overwritten"):
        make_room(tmp_path)


@given(st.dictionaries(st.text(), st.floats(0.1, 10)), st.integers(1, 6))
def test_every_case_is_in_exactly_one_shard(costs, count):
    assert sorted(name for index in range(count) for name in shard_of(costs, index + 1, count)) == sorted(
        costs
    )


@pytest.mark.parametrize(
    ("second", "message"), [(Shard(1, 2, "p"), "twice"), (Shard(2, 2, "q"), "not shards of one")]
)
def test_shards_that_do_not_belong_together_are_refused(second, message):
    with pytest.raises(HarnessError, match=message):
        merge_shards([run_of({}, shard=Shard(1, 2, "p")), run_of({}, shard=second)])
