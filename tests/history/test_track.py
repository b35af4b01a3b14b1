"""`harness track` and `harness history` on real repositories."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from simulated_history import simulate

from harness.errors import HarnessError
from harness.history.records import load_records, record_files, save_record
from harness.history.remote import commit_address, sync

OWN = '[command]\nbuild = "sh -n bench.sh"\nrun = "sh bench.sh"\n'


def reporting(repo, nanoseconds):
    """A project whose own benchmark reports a fixed time."""
    (repo.path / ".git/info/exclude").write_text("results\n")
    return repo.commit({"harness.toml": OWN, "bench.sh": f"echo BenchmarkEncode 100 {nanoseconds} ns/op"})


def test_an_engines_slowdown_is_recorded_and_named(repo, harness, tmp_path):
    repo.commit_engine()
    culprit = repo.commit_engine(work=6)
    (tmp_path / "corpus.txt").write_text("a few short words\n" * 200)
    options = ["--filter", "gpt2/encode", "--corpus", tmp_path / "corpus.txt", "--threshold", "50%"]
    assert harness("track", *options).status == 0
    findings = harness("history", "--metric", "time", "--format", "json").json["findings"]
    assert [(finding["kind"], finding["at"]["id"], finding["exact"]) for finding in findings] == [
        ("step", culprit, True)
    ]
    assert repo.git("status", "--porcelain") == "?? results/"


def test_a_backfill_resumes_keeps_its_anchor_and_looks_past_what_does_not_build(repo, harness):
    commits = [reporting(repo, value) for value in (1000, 1001, "(", 2000, 2001)]
    folder = repo.path / "results"
    harness("track", f"{commits[0]}..{commits[2]}")
    earlier = {path: path.read_bytes() for path in record_files(folder)}

    result = harness("track", f"{commits[0]}..main")

    assert "2 of 4 are already recorded" in result.err
    assert {path: path.read_bytes() for path in earlier} == earlier
    records = load_records(folder)
    assert [record.point.id for record in records] == commits[1:]
    assert {record.anchor.id for record in records if not record.failure} == {commits[0]}
    history = harness("history", "--format", "json").json
    (step,) = history["findings"]
    assert (step["after"]["id"], step["at"]["id"], step["exact"]) == (commits[1], commits[3], False)
    assert [point["id"] for point in history["unbuilt"]] == [commits[2]]


def test_creep_that_passes_every_commit_is_reported(repo, harness):
    commits = [reporting(repo, round(1000 * 1.012**number)) for number in range(5)]
    harness("track", commits[1])
    result = harness("track", "--catch-up", "20")
    assert result.out.count("nothing flagged") == 3
    assert "time creep +4.9% (the benchmarks changed too)" in harness("history").out


def test_a_commit_that_cannot_be_measured_is_no_pass(repo, harness):
    reporting(repo, "(")
    result = harness("track")
    assert (result.status, "not measured" in result.out) == (2, True)


def test_a_newest_commit_that_does_not_build_is_no_pass(repo, harness):
    first, *_ = [reporting(repo, value) for value in (1000, 1001, "(")]
    for result in (harness("track", f"{first}.."), harness("history")):
        assert (result.status, result.out.startswith("No verdict")) == (2, True)
    assert "1.00µs" not in result.out


def test_the_commands_for_a_projects_own_findings_find_them(repo, harness):
    first = reporting(repo, "1000 ns/op 10 allocs/op #")
    culprit = reporting(repo, "1000 ns/op 90 allocs/op #")
    reporting(repo, "1000 ns/op 90 allocs/op # tidied")
    reporting(repo, "400 ns/op 90 allocs/op #")
    harness("track", "--anchor", first)
    commands = {f["verdict"]: f["command"] for f in harness("history", "--format=json").json["findings"]}
    found = {v: harness(*shlex.split(command)[1:], "--format=json").json for v, command in commands.items()}
    assert found["regressed"]["first_bad"] == culprit
    assert {(row["metric"], row["verdict"]) for row in found["improved"]["cases"]} >= {("time", "improved")}


def test_jobs_that_sync_at_once_lose_nothing(repo, make_repo, tmp_path):
    origin = make_repo("origin")
    repo.git("remote", "add", "origin", str(origin.path))
    folders = [tmp_path / f"job-{number}" for number in range(4)]
    paths = [save_record(record, folder) for record, folder in zip(simulate([0] * 4), folders, strict=True)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda folder: sync(repo.path, "results", folder, {}), folders))
    assert sync(repo.path, "results", tmp_path / "reader", {}) == (4, 0)
    assert [path.name for path in record_files(tmp_path / "reader")] == sorted(path.name for path in paths)
    assert repo.git("for-each-ref") == ""


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@example.com:acme/engine.git", "https://example.com/acme/engine/commit/"),
        ("ssh://git@example.com:2222/acme/engine", "https://example.com/acme/engine/commit/"),
        ("https://user:secret@example.com/acme/engine.git", "https://example.com/acme/engine/commit/"),
        ("/srv/engine.git", ""),
    ],
)
def test_links_come_from_the_remote_without_its_credentials(repo, remote, address):
    repo.git("remote", "add", "origin", remote)
    assert commit_address(repo.path) == address


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "holds no records"),
        ('{"format": 1, "poi', "is damaged"),
        (json.dumps({"format": 2}), "Upgrade"),
    ],
)
def test_unusable_records_are_refused(repo, harness, content, message):
    if content:
        repo.write({"results/a.record.json": content})
    result = harness("history")
    assert (result.status, message in result.err) == (2, True)


@pytest.mark.parametrize(
    ("word", "message"), [(".", "no place in a history"), ("main..main", "holds no commit")]
)
def test_what_cannot_be_tracked_is_refused(repo, harness, word, message):
    repo.commit_engine()
    result = harness("track", word)
    assert (result.status, message in result.err) == (2, True)


def test_a_long_range_asks_git_no_more_than_a_short_one(repo, harness, tmp_path):
    commits = [repo.commit_engine(work=number) for number in range(20)]

    def git_calls(first):
        trace = tmp_path / first
        result = harness(
            "track", f"{first}..", "--filter", "typo", env=os.environ | {"GIT_TRACE": str(trace)}
        )
        assert "matches no case" in result.err
        return trace.read_text().count("built-in: git")

    assert 0 < git_calls(commits[0]) == git_calls(commits[-2])


def test_a_commit_whose_download_failed_gets_no_record_and_stops_no_other(repo, harness):
    commits = [reporting(repo, 1000)]
    for script in ("echo 'curl: (6) Could not resolve host'; exit 6", "echo BenchmarkEncode 100 1001 ns/op"):
        commits.append(repo.commit({"harness.toml": OWN.replace("sh -n", "sh"), "bench.sh": script}))
    result = harness("track", f"{commits[0]}..")
    assert (result.status, "Check the network" in result.err) == (2, True)
    assert result.out.startswith("No verdict")
    assert [(r.point.id, r.parent.id) for r in load_records(repo.path / "results")] == [
        (commits[2], commits[0])
    ]


def test_a_commit_that_failed_for_want_of_a_tool_is_tried_again(repo, harness, tmp_path):
    reporting(repo, 1000)
    tool = tmp_path / "tool"
    repo.commit({"harness.toml": OWN.replace("sh -n bench.sh", f"test -e {tool}")})
    assert [harness("track").status for _ in range(2)] == [2, 2]
    assert len(record_files(repo.path / "results")) == 1
    tool.touch()
    assert harness("track").status == 0
    assert harness("history", "--format", "json").json["unbuilt"] == []


def test_a_benchmark_that_met_a_full_disk_is_not_held_against_its_commit(repo, harness):
    reporting(repo, 1000)
    repo.commit({"bench.sh": "echo No space left on device; exit 1"})
    result = harness("track")
    assert (result.status, "The disk is full" in result.err) == (2, True)
    assert record_files(repo.path / "results") == []


def test_a_fall_in_a_metric_of_unknown_direction_is_no_improvement(repo, harness):
    first, *_ = [reporting(repo, f"1000 ns/op {score} score #") for score in (900, 900, 300, 300)]
    harness("track", f"{first}..main")
    history = harness("history", "--format", "json").json
    assert [(finding["metric"], finding["verdict"]) for finding in history["findings"]] == [
        ("score", "inconclusive")
    ]
    assert history["headline"].startswith("1 unexplained fall in")


def test_two_changes_of_output_among_unrecorded_commits_are_both_reported(repo, harness):
    suite = '[cases.encode]\noperation = "encode"\nmodel = "bert"\ncorpus = "lines"\nmetrics = ["output"]'
    repo.write({"own.toml": suite, "lines": "a few words\n", ".git/info/exclude": "results"})
    extras = ["pass", "pass # 1", "text += ' a'", "text += ' a' # 3", "text += ' b'", "text += ' b' # 5"]
    commits = [repo.commit_engine(extra=extra) for extra in extras]
    assert harness("track", commits[1], "--suite=own.toml").out.startswith("No change found")
    assert harness("track", *commits[3::2], "--suite=own.toml").out.startswith("2 regressions")
    findings = harness("history", "--format", "json").json["findings"]
    assert [(f["after"]["id"], f["at"]["id"]) for f in findings] == [(*commits[3::2],), (*commits[1:4:2],)]


def test_a_push_that_is_refused_is_not_tried_for_long(repo, make_repo, tmp_path):
    origin = make_repo("origin")
    origin.write({".git/hooks/pre-receive": "#!/bin/sh\necho >> ../tries\nexit 1"})
    (origin.path / ".git/hooks/pre-receive").chmod(0o755)
    repo.git("remote", "add", "origin", str(origin.path))
    save_record(simulate([0])[0], tmp_path / "job")
    with pytest.raises(HarnessError, match="Check the right to push"):
        sync(repo.path, "results", tmp_path / "job", {})
    assert (origin.path / "tries").read_text().count("\n") == 3
