"""Every command that a report prints runs, and finds the thing that it was printed for.

Commands are picked out by their shape alone. What they print is a report too, and is followed in turn.
"""

import html
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
from small_engine import CONFIG

from harness.cli import cli
from harness.runs.model import ASPECTS

ENGINE = """\
kept = []

def audit(text):
    for _ in range({audits}):
        pass

def hoard():
    if not kept:
        kept.append(b"x" * {hoarded})

class Words:
    def encode(self, text):
        audit(text)
        hoard()
        return [len(word) for word in text.split()]

    def decode(self, ids):
        return "{separator}".join(map(str, ids))

def load(path):
    return Words()
"""
SUITE = """\
[defaults]
model = "bert"
corpus = "lines.txt"

[cases.encode]
operation = "encode"
metrics = ["time", "peak-memory"]

[cases.decode]
operation = "decode"
metrics = ["output"]
"""
# Only this option leads to the cases, so a command that drops it finds nothing.
OPTIONS = ("--suite", "my suite/own.toml", "--threshold", "50%")
COMMAND = re.compile(rf"(?<![\w-])harness ((?:{'|'.join(cli.list_commands(None))})\b[^`\n]*)")


class Plant(NamedTuple):
    case: str
    aspect: str
    function: str
    commit: str


def commands_in(report):
    if report.lstrip().lower().startswith("<!doctype"):
        report = re.sub(r"(?s)<(script|style)\b.*?</\1>|</?(wbr|span|mark)\b[^>]*>", "", report)
        report = html.unescape(re.sub(r"<[^>]*>", "\n", report))
    return sorted({tuple(shlex.split(found)) for found in COMMAND.findall(report.replace("\\\n", ""))})


@pytest.fixture
def plants(repo):
    """The slowdown and the memory growth are in one case, so only the metric tells them apart."""
    state = {"audits": 0, "hoarded": 10, "separator": " "}

    def commit(**change):
        state.update(change)
        return repo.commit({"adapter.py": ENGINE.format(**state)})

    lines = "".join(f"line {number} of a small corpus\n" for number in range(100))
    repo.write({"harness.toml": CONFIG, "my suite/own.toml": SUITE, "my suite/lines.txt": lines})
    commit()
    repo.git("tag", "start")
    planted = [
        Plant("own/encode", "time", "audit", commit(audits=500)),
        Plant("own/decode", "output", "", commit(separator="-")),
        Plant("own/encode", "memory", "hoard", commit(hoarded=20_000_000)),
    ]
    repo.commit({"notes.txt": "nothing"})
    return planted


def found_by(words, result, plants):
    """Those of the plants that the command's result names."""
    if words[0] == "bisect":
        return {plant for plant in plants if result.status == 0 and plant.commit in result.out}
    if words[0] == "explain":
        headline = result.out.partition("\n")[0]
        return {plant for plant in plants if plant.function and plant.function in headline}
    assert words[0] == "compare", f"Say what `{words[0]}` must find."
    chosen = [words[at + 1] for at, word in enumerate(words) if word == "--only"] or ASPECTS
    return {p for p in plants if result.status == 1 and p.case in result.out and p.aspect in chosen}


@pytest.fixture
def follow(harness):
    """Runs commands, and gives what each found. The first of each shape has its own commands run too."""
    results, shapes = {}, set()

    def run(commands, about):
        new = [words for words in commands if words not in results]
        with ThreadPoolExecutor(2) as pool:
            results.update(zip(new, pool.map(lambda words: harness(*words), new), strict=True))
        found = {words: found_by(words, results[words], about) for words in commands}
        for words, its in found.items():
            result = results[words]
            assert its, f"{shlex.join(words)}\n{result.out}{result.err}"
            shape = words[0], frozenset(plant.aspect for plant in its)
            if words[0] != "compare" and shape not in shapes:
                shapes.add(shape)
                printed = commands_in(result.out)
                assert printed, result.out
                run(printed, about if "--metric" not in words else its)
        return found

    return run


def test_a_comparisons_commands(harness, plants, follow, tmp_path):
    run, page = tmp_path / "run", tmp_path / "page.html"
    text = harness("compare", "start", "main", *OPTIONS, "--out", run, "--html", page).out
    reports = [text, harness("report", run, "--format", "markdown").out, page.read_text()]
    assert all(map(commands_in, reports))
    found = follow(sorted({words for report in reports for words in commands_in(report)}), plants)
    assert {words[0] for words in found} >= {"compare", "bisect", "explain"}


def test_a_historys_commands(harness, plants, follow, tmp_path):
    """The slowdown is recorded at its commit. The other two lie among commits that are not."""
    place, page = ("--results", tmp_path / "my results"), tmp_path / "page.html"
    tracked = commands_in(harness("track", plants[0].commit, "main", *OPTIONS, *place).out)
    (shown,) = (words for words in tracked if words[0] == "history")
    text = harness(*shown, "--html", page).out
    findings = harness(*shown, "--format", "json").json["findings"]

    expected = {}
    for finding in findings:
        (plant,) = (plant for plant in plants if finding["metric"] in ASPECTS[plant.aspect])
        (words,) = commands_in(finding["command"])
        expected[words] = {plant}
    assert sorted(plant for (plant,) in expected.values()) == sorted(plants)
    assert commands_in(text) == commands_in(page.read_text()) == sorted(expected)
    assert set(tracked) - {shown} == {commands_in(text.split("\n")[3])[0]}
    assert follow(sorted(expected), plants) == expected


def test_checks_and_doctors_commands(repo, harness, plants):
    for words in commands_in(harness("doctor", *OPTIONS, "--budget", "4s").out):
        assert harness(*words).status == 0
    repo.write({"adapter.py": ENGINE.format(audits="1 // 0", hoarded=1, separator=" ")})
    (words,) = commands_in(harness("check", *OPTIONS[:2]).out)
    again = harness(*words)
    assert (again.status, "ZeroDivisionError" in again.out) == (1, True)
