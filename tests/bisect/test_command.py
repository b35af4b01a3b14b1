"""`harness bisect` on real repositories and a folder of real wheels."""

import os
import zipfile
from functools import partial

import pytest

from harness.bisect.model import BisectProbe
from harness.bisect.probing import _fill
from harness.bisect.symptom import Symptom
from harness.comparison.judge import judge
from harness.comparison.model import Row
from harness.rounds.budget import OutOfTime
from harness.runs.model import Case, Outcome, Run, Side

ENGINE = """\
kept = []

class Words:
    def encode(self, text):
        {body}
        return [len(word) for word in text.split()]

def load(path):
    return Words()
"""
CONFIG = '[engine]\nadapter = "adapter.py"\n'
OTHER_OUTPUT = "text += ' more'"


def commit(repo, body="pass"):
    return repo.commit({"harness.toml": CONFIG, "adapter.py": ENGINE.format(body=body)})


@pytest.fixture
def bisect(harness, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("".join(f"line {number} of a small corpus\n" for number in range(200)))
    return partial(harness, "bisect", "--filter", "gpt2/encode", "--corpus", corpus, "--format", "json")


def test_a_slowdown_is_found_past_a_broken_commit_and_the_checkout_is_left_alone(repo, bisect):
    good = repo.commit_engine()
    repo.commit_engine(extra="(")
    repo.commit_engine(extra="pass  # mended")
    culprit = repo.commit_engine(work=6)
    repo.write({"adapter.py": "unsaved work"})
    before = {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    result = bisect(good, "main")

    assert (result.status, result.json["first_bad"]) == (0, culprit)
    assert result.json["confirmation"]["ratio"] > 2
    assert "SyntaxError" in result.json["probes"][0]["reason"]
    assert result.json["commands"]["explain"].startswith("harness explain ")
    assert {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()} == before


def test_a_commit_whose_download_has_moved_is_skipped(repo, bisect):
    repo.write({"fetch.sh": ""})
    good = commit(repo)
    repo.commit({"fetch.sh": "echo 'curl: (6) Could not resolve host'; exit 6"})
    repo.commit({"fetch.sh": "# mended"})
    culprit = commit(repo, OTHER_OUTPUT)
    repo.write({"harness.toml": f'{CONFIG}build = "sh fetch.sh"\n'})
    assert bisect(good, "main").json["first_bad"] == culprit


def test_a_leak_is_found(repo, bisect):
    good = commit(repo)
    culprit = commit(repo, "kept.append(bytes(20_000))")
    commit(repo, "kept.append(bytes(20_000))  # still")
    assert bisect(good, "main", "--metric", "retained-memory").json["first_bad"] == culprit


def test_a_change_within_a_merged_branch_is_found(repo, bisect):
    good = commit(repo)
    repo.git("switch", "-qc", "feature")
    culprit = commit(repo, OTHER_OUTPUT)
    repo.commit({"notes.txt": "later"})
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": "meanwhile"})
    repo.git("merge", "-q", "--no-edit", "feature")
    found = bisect(good, "main", "--metric", "output", "--threshold", "500%").json
    assert found["first_bad"] == culprit
    assert "merge" in found["notes"][0]


def test_a_culprit_that_hides_behind_a_broken_commit_gives_a_range(repo, bisect):
    good = commit(repo)
    hidden = [commit(repo, "("), commit(repo, OTHER_OUTPUT)]
    result = bisect(good, "main", "--threshold", "500%")
    assert (result.status, result.json["outcome"], result.json["first_bad"]) == (2, "range", None)
    assert [candidate["id"] for candidate in result.json["candidates"]] == hidden


def test_a_crash_is_found(repo, bisect):
    good = commit(repo)
    culprit = commit(repo, "1 / 0")
    commit(repo, "2 / 0")
    assert bisect(good, "main").json["first_bad"] == culprit


def test_ends_that_do_not_differ_are_not_searched(repo, bisect):
    good = commit(repo)
    repo.commit({"README": "words"})
    result = bisect(good, "main", "--metric", "time", "--threshold", "200%")
    assert (result.status, result.json["outcome"], result.json["probes"]) == (2, "no-difference", [])


def test_a_projects_own_benchmark_is_followed(repo, harness):
    def reporting(nanoseconds, note=""):
        script = f"echo 'BenchmarkEncode 100 {nanoseconds} ns/op' # {note}"
        return repo.commit({"harness.toml": '[command]\nrun = "sh bench.sh"\n', "bench.sh": script})

    good = reporting(100)
    reporting(100, "tidied")
    culprit = reporting(300)
    reporting(300, "tidied")
    result = harness("bisect", good, "main", "--filter", "*Encode*")
    assert result.status == 0, result.err
    assert culprit in result.out


def test_releases_are_searched_without_the_yanked_one(repo, bisect, tmp_path):
    index = tmp_path / "index" / "toy-engine"
    index.mkdir(parents=True)
    links = []
    for version in ("1.0", "1.1", "1.2", "1.3", "1.10"):
        name, info = f"toy_engine-{version}-py3-none-any.whl", f"toy_engine-{version}.dist-info"
        with zipfile.ZipFile(index / name, "w") as wheel:
            wheel.writestr(
                "toy_engine.py", ENGINE.format(body="pass" if version in ("1.0", "1.1") else OTHER_OUTPUT)
            )
            wheel.writestr(
                f"{info}/METADATA", f"Metadata-Version: 2.1\nName: toy-engine\nVersion: {version}\n"
            )
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
        links.append(f'<a href="{name}"{" data-yanked" * (version == "1.2")}>{name}</a>')
    (index / "index.html").write_text("\n".join(links))
    repo.commit({"harness.toml": CONFIG, "adapter.py": "from toy_engine import load\n"})

    env = os.environ | {"UV_INDEX": index.parent.as_uri()}
    result = bisect("toy-engine==1.0", "toy-engine==1.10", "--threshold", "500%", env=env)
    assert (result.json["last_good"], result.json["first_bad"]) == ("1.1", "1.3")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["main", "main"], "are the same"),
        (["main", "tokenizers==0.21.0"], "Give two revisions"),
        (["tokenizers==0.21.0", "tiktoken==0.12.0"], "different packages"),
        (["main~1", "main", "--metric", "tim"], "Did you mean 'time'"),
    ],
)
def test_mistakes_are_named(repo, bisect, words, message):
    commit(repo)
    commit(repo)
    result = bisect(*words)
    assert result.status == 2
    assert message in result.err


def test_a_hang_is_skipped_and_the_end_of_the_budget_is_not():
    def read(outcome):
        case = Case(name="gpt2/encode", outcomes=[outcome] * 2)
        run = Run(paired=True, sides=[Side(label=name, kind="revision") for name in "ab"], cases=[case])
        row = Row(name=case.name, metric="time", unit="second", verdict="regressed")
        return _fill(BisectProbe(base="a", head="b"), Symptom(row), judge(run))

    assert read(Outcome("unreached", "Silent, in whatever words.")) is None
    with pytest.raises(OutOfTime):
        read(Outcome("unreached"))
