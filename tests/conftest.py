"""Real git repositories, and the real command."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import pytest
from playwright.sync_api import sync_playwright
from small_engine import ADAPTER, CONFIG

# Downloads are kept between test runs, but apart from the user's own runs.
os.environ.setdefault("HARNESS_CACHE", str(platformdirs.user_cache_path("harness-tests")))
# The command is started hundreds of times, and compiling its modules anew would double each start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# What earns a test its marker: a fixture that it uses, or the start of its path under tests/.
# The command and the builders may download, and so may the tests that read a standard model or corpus.
BUILDING = {"harness", "build", "build_in", "runner", "commit_sides", "stalling", "_node"}
MARKERS = {
    "network": (
        BUILDING | {"both"},
        "engines/ loop/test_python compare/test_faults reference/test_adapter reference/test_behaviour "
        "reference/test_compiled reference/test_scaling reference/test_standard reference/test_training "
        "reference/test_components.py::test_precompiled workloads/test_models workloads/test_workloads "
        "workloads/test_chats.py::test_a_rebuilt builds/",
    ),
    "slow": (
        BUILDING | {"browser", "background", "server", "host"},
        "engines/ reference/ explain/test_node faults/test_destinations faults/test_output "
        "faults/test_stored_secrets readers/test_unpaired_verdicts command/test_failing builds/",
    ),
}


def pytest_itemcollected(item):
    path = item.nodeid.removeprefix("tests/")
    for marker, (fixtures, places) in MARKERS.items():
        if fixtures & set(item.fixturenames) or path.startswith(tuple(places.split())):
            item.add_marker(marker)
    if hasattr(item.obj, "hypothesis"):
        item.add_marker("slow")


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
        return subprocess.run(
            command, cwd=self.path, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text, encoding="utf-8")

    def commit(self, files, message="change"):
        """Write the files, commit everything, and return the commit's hash.

        A commit that would be empty gets a file of no known kind, or else it would not be measured.
        """
        self.write(files)
        if not self.git("status", "--porcelain"):
            self.write({"revision.txt": self.git("log", "--all", "--format=%H")})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def commit_engine(self, work=1, extra="pass", config=CONFIG, more=""):
        """A small engine with encode and decode. Encoding takes `work` times as long. `more` is appended."""
        adapter = ADAPTER.format(work=work, extra=extra) + textwrap.dedent(more)
        return self.commit({"harness.toml": config, "adapter.py": adapter})


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    def row(self, name, metric="time"):
        (row,) = (row for row in self.json["cases"] if (row["name"], row["metric"]) == (name, metric))
        return row

    def having(self, verdict):
        """The case and metric of each row with this verdict."""
        return {(row["name"], row["metric"]) for row in self.json["cases"] if row["verdict"] == verdict}


@pytest.fixture
def make_repo(tmp_path):
    return lambda name: Repo(tmp_path / name)


@pytest.fixture
def repo(make_repo):
    # Every test that uses it also shows that such a path works.
    return make_repo("my répo")


@pytest.fixture
def harness(repo):
    """Runs the command, by default in `repo`."""

    def run(*arguments, cwd=None, measures=True, **options):
        command = [Path(sys.executable).with_name("harness"), *map(str, arguments)]
        done = subprocess.run(
            command, cwd=cwd or repo.path, capture_output=True, text=True, timeout=600, **options
        )
        assert "fault in the harness" not in done.stderr, done.stderr
        # Or else a test would pass without having run anything.
        assert not (measures and "build to the same code" in done.stdout), done.stdout
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def judge_head(harness):
    """Compares the last two commits on some cases, at a threshold that a loaded machine decides quickly."""

    def run(*cases, only=None, options=(), **more):
        words = [word for case in cases for word in ("--filter", case)] + ["--only", only] * bool(only)
        return harness(
            "compare", "HEAD~1", "HEAD", *words, "--threshold=25%", "--format=json", *options, **more
        )

    return run


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
