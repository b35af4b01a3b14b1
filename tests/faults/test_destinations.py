"""No output option destroys an input, a file of the user's or a stored run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from simulated_history import simulate

from harness.history.records import save_record
from harness.runs.store import load_run

FILES = ("old.txt", "new.txt")
STORED_RUN = Path(__file__).parents[1] / "runs/stored_by_0.1.0/run"


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and ".git" not in p.parts}


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit_engine()
    repo.commit({name: f"BenchmarkEncode 10 {100 + len(name)} ns/op\n" * 6 for name in FILES})
    repo.commit(
        {"corpus.txt": "a few words\n" * 200, "model.json": '{"model": {}}', "site/index.html": "<p>"}
    )
    (repo.path / "link.html").symlink_to("old.txt")
    (repo.path / "loop").symlink_to("loop")
    os.link(repo.path / "new.txt", repo.path / "twin.html")
    shutil.copytree(STORED_RUN, repo.path / "run")
    save_record(simulate([0])[0], repo.path / "results")


MEASURE = "--model model.json --corpus corpus.txt --filter custom/encode --threshold 50%"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare old.txt new.txt --html old.txt", "--html another"),
        ("compare old.txt new.txt --html site/../new.txt", "--html another"),
        ("compare old.txt new.txt --html link.html", "--html another"),
        ("compare old.txt new.txt --html twin.html", "--html another"),
        ("compare old.txt new.txt --html site/index.html", "--html another"),
        ("compare old.txt new.txt --html loop", "--html another"),
        ("compare old.txt new.txt --html old.txt/page.html", "--html another"),
        ("compare old.txt new.txt --out old.txt", "is not a folder"),
        ("compare old.txt new.txt --out both --html both", "--html another"),
        ("compare old.txt new.txt --out out --html out/manifest.json", "--html another"),
        ("compare old.txt new.txt --out run --html old.txt", "--html another"),
        ("compare old.txt new.txt --out=", "it is empty"),
        ("compare old.txt new.txt --html=", "it is empty"),
        (f"compare HEAD~1 HEAD {MEASURE} --html corpus.txt", "--html another"),
        (f"explain HEAD~1 HEAD {MEASURE} --html adapter.py", "--html another"),
        (f"run --engine . {MEASURE} --html harness.toml", "--html another"),
        (f"run --engine . {MEASURE} --out=", "it is empty"),
        (f"track {MEASURE} --results=", "it is empty"),
        (f"track {MEASURE} --results old.txt", "is not a folder"),
        ("report run --html run/head.pyperf.json", "--html another"),
        ("history --html old.txt", "--html another"),
        ("history --html results/page.record.json", "--html another"),
    ],
)
def test_it_is_refused_and_nothing_changes(repo, harness, words, message):
    before = contents(repo.path)
    result = harness(*words.split())
    assert contents(repo.path) == before
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize("through_a_link", [False, True])
def test_a_run_in_the_cache_is_never_replaced(repo, harness, own_cache, through_a_link):
    harness("compare", *FILES, "--out", "out")
    (stored,) = (own_cache / "runs").iterdir()
    before = contents(own_cache)
    (repo.path / "latest").symlink_to(stored)
    result = harness("compare", *FILES[::-1], "--out", "latest" if through_a_link else stored)
    assert contents(own_cache) == before
    assert (result.status, "is in the cache" in result.err) == (2, True)


def test_an_earlier_page_or_an_empty_file_is_replaced_and_an_earlier_run_is_kept(repo, harness, own_cache):
    page = repo.path / "page"
    page.touch()
    assert harness("history", "--html", page).status == 0
    assert harness("compare", *FILES, "--html", page, "--out", "run").status == 0
    assert "old.txt" in page.read_text()
    assert load_run(STORED_RUN) in map(load_run, (own_cache / "runs").iterdir())


def test_a_page_goes_to_standard_output_even_when_that_is_a_file(repo):
    log = repo.path / "log"
    log.write_text("earlier\n")
    with log.open("a") as file:
        command = [sys.executable, "-m", "harness", "compare", *FILES, "--html", "/dev/stdout"]
        subprocess.run(command, cwd=repo.path, stdout=file, check=True)
    assert log.read_text().startswith("earlier\n")
    assert "<!doctype html>" in log.read_text()
