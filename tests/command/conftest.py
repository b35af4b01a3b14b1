import shlex
import sys

import pytest

# Prints fixed times, so that these tests do not depend on the machine. `extra` runs first.
SCRIPT = """\
import os, re, sys, time
times = {times!r}
with open(os.environ["CALLS"], "a") as log:
    print({label!r}, os.environ.get("BENCHMARK_FILTER", "all"), file=log)
calls = open(os.environ["CALLS"]).read().split().count({label!r})
{extra}
{printer}
"""
GO_FORMAT = """\
for name, value in times.items():
    print(f"Benchmark{name} 100 {value} ns/op 16 B/op {1000 / value} MB/s")
"""
GOOGLE_FORMAT = """\
if os.environ.get("BENCHMARK_LIST_TESTS"):
    sys.exit(print(*times, sep="\\n"))
print("Benchmark      Time      CPU   Iterations")
for name, value in times.items():
    if re.search(os.environ.get("BENCHMARK_FILTER", ""), name):
        time.sleep(0.1)
        if value == "exit":
            sys.exit()
        print(f"{name}   {value} ns   {value} ns   100" if value else f"{name} SKIPPED: 'why'")
"""


class Scripted:
    """A repository whose benchmarks are a script."""

    def __init__(self, repo, calls):
        self.repo = repo
        self._calls = calls
        self.configure()

    def configure(self, settings="", suffix=""):
        run = f"{shlex.quote(sys.executable)} -IS bench.py{suffix}"
        self.repo.write(
            {"harness.toml": f'[command]\nrun = "{run}"\nenv = {{ CALLS = "{self._calls}" }}\n{settings}\n'}
        )

    def commit(self, label, times, extra="", google=False):
        printer = GOOGLE_FORMAT if google else GO_FORMAT
        self.repo.commit({"bench.py": SCRIPT.format(label=label, times=times, extra=extra, printer=printer)})

    def calls(self):
        return [tuple(line.split(" ", 1)) for line in self._calls.read_text().splitlines()]


@pytest.fixture
def scripted(repo, tmp_path):
    return Scripted(repo, tmp_path / "calls")


@pytest.fixture
def compare(harness):
    return lambda *options: harness("compare", "HEAD~1", "HEAD", "--format", "json", *options)


@pytest.fixture
def verdicts():
    """Each case's verdict on its time."""
    return lambda result: {
        row["name"]: row["verdict"] for row in result.json["cases"] if row["metric"] == "time"
    }
