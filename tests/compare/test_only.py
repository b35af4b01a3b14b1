"""`--only`, and the rows of imports and leaks, in every format and in the other commands."""

import pytest

MEMORY = {"peak-memory", "retained-memory", "bytes-allocated", "allocations"}
LEAKY = "os.open(os.devnull, os.O_RDONLY); kept.append(bytes(300_000))"
SLOW_IMPORT = "kept = []\nsum(range(2_000_000))\n"
NEW_ROWS = {("gpt2/load", metric) for metric in ("import", "leaked-memory", "leaked-descriptors")}


@pytest.mark.parametrize(
    ("only", "metrics"), [("time", {"time"}), ("memory", MEMORY), ("output", {"output"})]
)
def test_one_aspect_is_measured_stored_and_named(repo, harness, judge_head, tmp_path, only, metrics):
    repo.commit_engine()
    repo.commit({})
    run, page = tmp_path / "run", tmp_path / "page.html"
    # The engine has no batches, which must not stand in the way of a verdict.
    result = judge_head("gpt2/encode", "gpt2/encode-batch", only=only, options=["--out", run, "--html", page])
    assert (result.status, result.having("unchanged")) == (0, {("gpt2/encode", metric) for metric in metrics})
    headline = f"Nothing regressed in 2 cases (only {only} was measured); 1 could not be run."
    assert headline in page.read_text()
    assert harness("report", run, "--format", "json").json == result.json
    for format_ in ("text", "markdown"):
        assert headline in " ".join(harness("report", run, "--format", format_).out.replace("\\", "").split())


def test_each_aspect_finds_its_own_and_time_finds_output_too(repo, judge_head):
    repo.commit_engine()
    repo.commit_engine(work=4, extra="text += '!'")

    def flagged(only):
        result = judge_head("gpt2/encode", only=only)
        return {metric for _, metric in result.having("regressed") | result.having("output-changed")}

    assert flagged("time") == {"time", "output"}
    assert flagged("memory") == {"allocations", "bytes-allocated"}
    assert flagged("output") == {"output"}


@pytest.fixture
def worse_loading(repo):
    """A good commit, and the first bad one."""
    good = repo.commit_engine()
    repo.commit_engine(more="# harmless\n")
    bad = repo.commit_engine(extra=LEAKY, more=SLOW_IMPORT)
    return good, bad


LOAD = ("--filter", "gpt2/load", "--threshold", "25%")


@pytest.mark.usefixtures("worse_loading")
def test_imports_and_leaks_show_in_every_format(harness, judge_head, tmp_path):
    run, page = tmp_path / "run", tmp_path / "page.html"
    assert judge_head("gpt2/load", options=["--out", run, "--html", page]).having("regressed") >= NEW_ROWS
    reports = [harness("report", run, "--format", name) for name in ("text", "markdown", "csv")]
    assert [report.status for report in reports] == [1] * 3
    for text in (page.read_text(), *(report.out.replace("\\", "") for report in reports)):
        assert [metric for _, metric in NEW_ROWS if metric not in text] == []


@pytest.mark.parametrize("metric", ["import", "leaked-descriptors"])
def test_imports_and_leaks_can_be_bisected(harness, worse_loading, metric):
    good, bad = worse_loading
    result = harness("bisect", good, "main", *LOAD, "--metric", metric, "--format", "json")
    assert (result.status, result.json["first_bad"]) == (0, bad)


def test_a_case_with_imports_and_leaks_can_be_explained(repo, harness):
    long_enough_to_sample = "def load(path): time.sleep(0.15); return Words()\n"
    repo.commit_engine(more=long_enough_to_sample)
    repo.commit_engine(extra=LEAKY, more=SLOW_IMPORT + long_enough_to_sample)
    result = harness("explain", "HEAD~1", "HEAD", *LOAD, "--budget", "40s")
    assert result.status == 0, result.err
    assert "retained-memory" in result.out


def test_imports_and_leaks_enter_a_history_once(repo, harness, worse_loading, tmp_path):
    good, bad = worse_loading
    repo.commit_engine(extra=LEAKY, more=f"{SLOW_IMPORT}# harmless\n")
    assert harness("track", f"{good}..main", *LOAD).status == 0
    findings = harness("history", "--format", "json", "--html", tmp_path / "page.html").json["findings"]
    found = [
        (f["name"], f["metric"], f["at"]["id"]) for f in findings if (f["name"], f["metric"]) in NEW_ROWS
    ]
    assert sorted(found) == sorted((*row, bad) for row in NEW_ROWS)
    assert "leaked-descriptors" in harness("history").out
