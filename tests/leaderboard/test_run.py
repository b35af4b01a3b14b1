"""`harness run` on small engines of a user's own, whose model gives each character its code point."""

import csv
import io
import json
import textwrap

import pytest

MODEL = {"model": {"type": "BPE", "vocab": {chr(point): point for point in range(256)}, "merges": []}}
LINES = [f"line {number} of the text" for number in range(40)]
SUITE = """
[defaults]
model = "tokenizer.json"
corpus = "text.txt"
[cases]
load = { operation = "load", cache = "cold" }
encode = { operation = "encode" }
cold = { operation = "encode", cache = "cold" }
batch = { operation = "encode_batch", batch = 10, threaded = true }
"""
ADAPTER = """
import os, time

class Engine:
    def __init__(self):
        self.seen, self.vocabulary = set(), bytearray({ballast})

    def encode(self, text):
{extra}
        return [ord(letter) for letter in text]

def load(path):
    return Engine()
"""
BATCH = "Engine.encode_batch = lambda self, texts: list(map(self.encode, texts))"

# It reports its own clocks, so what the harness makes of them is exact.
WORKER = """
import json, os, sys
threads = int(os.environ["HARNESS_THREADS"])
link = os.fdopen(int(os.environ["HARNESS_FD"]), "r+b", buffering=0)
ids = lambda item: list(map(ord, item)) if isinstance(item, str) else list(map(ids, item))
for line in link:
    request, reply = json.loads(line), {"protocol": 1}
    if request["do"] == "prepare":
        items = json.load(open(request["items"]))
    elif request["do"] == "run":
        cpu = 0.002 * (request["stop"] - request["start"]) * request["repeat"]
        reply = {"cpu": cpu, "wall": cpu / max(threads, int(sys.argv[1]))}
    elif request["do"] == "outputs":
        reply = {"outputs": ids(items)}
    elif request["do"] == "memory":
        reply = {"allocations": 3 * len(items)}
    link.write(json.dumps(reply).encode() + b"\\n")
"""


def adapter(extra="pass", after="", ballast=0):
    return ADAPTER.format(extra=textwrap.indent(extra, " " * 8), ballast=ballast) + after


def engine(name, source=None, recipe='adapter = "adapter.py"'):
    return {f"{name}/engine.toml": recipe, f"{name}/adapter.py": source or adapter()}


def worker(name, least_threads=1):
    return engine(name, WORKER, f'worker = "python adapter.py {least_threads}"')


@pytest.fixture
def run(repo, harness):
    repo.write({"tokenizer.json": json.dumps(MODEL), "text.txt": "\n".join(LINES), "toy.toml": SUITE})

    def run_cases(engines, *cases, options=("--format", "json")):
        repo.write(engines)
        names = dict.fromkeys(path.partition("/")[0] for path in engines)
        chosen = [*(f"--engine=./{name}" for name in names), *(f"--filter=toy/{case}" for case in cases)]
        return harness("run", "--suite", "toy.toml", "--threshold", "90%", *chosen, *options)

    return run_cases


def entries(result, case):
    (table,) = (table for table in result.json["cases"] if table["name"] == f"toy/{case}")
    return {entry["engine"].removeprefix("./"): entry for entry in table["entries"]}


def test_alike_engines_share_a_rank_above_a_slow_one(run):
    result = run(engine("slow", adapter("time.sleep(0.0005)")) | engine("one") | engine("twin"), "encode")
    ranks = {name: entry["rank"] for name, entry in entries(result, "encode").items()}
    assert (result.status, ranks) == (0, {"one": 1, "twin": 1, "slow": 3})


def test_figures_follow_from_the_workers_clocks(run):
    result = run(worker("exact"), "encode", "batch")
    single, batch = entries(result, "encode")["exact"], entries(result, "batch")["exact"]
    per_second = sum(map(len, LINES)) / len(LINES) / 0.002
    assert single["time"]["value"] == pytest.approx(0.002)
    assert single["bytes_per_second"]["value"] == pytest.approx(per_second)
    assert single["tokens_per_second"]["value"] == pytest.approx(per_second)
    assert single["memory"] == {"allocations": 3}
    threads = result.json["cases"][1]["threads"]
    assert batch["one_thread"]["value"] == pytest.approx(0.002)
    assert batch["scaling"]["value"] == pytest.approx(threads)


def test_an_engine_that_ignores_its_thread_count_is_not_ranked(run):
    found = entries(run(worker("greedy", least_threads=2) | worker("fair"), "encode"), "encode")
    assert (found["fair"]["rank"], found["greedy"]["rank"]) == (1, None)
    assert found["greedy"]["status"] == "extra-threads"
    assert "2.0 cores" in found["greedy"]["detail"]


def test_a_cold_case_never_meets_a_warm_cache(run):
    caching = adapter("if text not in self.seen:\n    self.seen.add(text)\n    time.sleep(0.001)")
    result = run(engine("caching", caching), "cold", "encode")
    cold, warm = (entries(result, case)["caching"]["time"]["value"] for case in ("cold", "encode"))
    assert cold >= 0.0008 > 4 * warm


def test_other_output_is_shown_and_not_ranked(run):
    wrong = adapter("if ' 7 ' in text: return [1]")
    stale = adapter("if text in self.seen: return [2]\nself.seen.add(text)")
    found = entries(
        run(engine("wrong", wrong) | engine("stale", stale) | engine("right"), "encode"), "encode"
    )
    assert {name: entry["status"] for name, entry in found.items()} == {
        "right": "ranked",
        "wrong": "differs",
        "stale": "differs",
    }
    assert found["wrong"]["difference"]["input"] == LINES[7]
    assert found["wrong"]["rank"] is None and found["wrong"]["time"]


def test_a_crash_fails_the_run_and_spares_the_rest(run):
    crashing = adapter(after="Engine.encode_batch = lambda self, texts: os.abort()")
    result = run(
        engine("crashing", crashing) | engine("plain") | engine("full", adapter(after=BATCH)), "batch"
    )
    statuses = {name: entry["status"] for name, entry in entries(result, "batch").items()}
    assert (result.status, statuses) == (1, {"full": "ranked", "crashing": "failed", "plain": "unsupported"})


def test_load_reports_what_the_vocabulary_keeps(run):
    loaded = entries(run(engine("heavy", adapter(ballast=5_000_000)), "load"), "load")["heavy"]
    assert 5e6 < loaded["memory"]["retained-memory"] < 5.2e6


def test_a_missing_toolchain_is_about_that_engine_alone(run):
    needy = engine("needy", recipe='adapter = "adapter.py"\ntools = ["no-such-compiler"]')
    result = run(needy | worker("exact"), "encode")
    found = entries(result, "encode")
    assert (result.status, found["exact"]["rank"]) == (2, 1)
    assert "`no-such-compiler`" in found["needy"]["detail"]


def test_nothing_timed_is_not_a_pass(run):
    assert run(engine("plain"), "batch").status == 2
    late = run(engine("plain"), "encode", options=("--format=json", "--budget=0.01s"))
    assert (late.status, entries(late, "encode")["plain"]["status"]) == (2, "unreached")


def test_a_stored_run_is_shown_again(run, harness, repo):
    first = run(worker("exact") | engine("plain"), "encode", "batch", options=("--out", "kept"))
    again = harness("report", "kept", "--html", "page.html")
    assert (again.status, again.out) == (0, first.out)
    assert "unsupported: ./plain" in again.out
    assert "./exact" in (repo.path / "page.html").read_text()
    rows = list(csv.DictReader(io.StringIO(harness("report", "kept", "--format", "csv").out)))
    assert [(row["engine"], row["rank"]) for row in rows[:2]] == [("./plain", "1"), ("./exact", "2")]
    assert harness("report", "kept", "--format", "go").status == 2
    assert "leaderboard of 2 engines" in harness("compare", "kept", "kept").err


def test_no_arguments_measure_the_working_tree(run, harness, repo):
    config = 'suites = ["toy.toml"]\n[engine]\nadapter = "adapter.py"\n[thresholds]\n"*" = "90%"'
    repo.commit({"harness.toml": config, "adapter.py": adapter(), "toy.toml": SUITE.partition("cold =")[0]})
    repo.write({"adapter.py": adapter("if ' 3 ' in text: return []")})
    assert entries(harness("run", "--format", "json"), "encode")["."]["difference"]["input"] == LINES[3]


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ((), "--engine all"),
        (("--engine", "tiktokn"), "'tiktoken'"),
        (("--engine", "text.txt"), "harness report"),
    ],
)
def test_bad_input_names_a_remedy(run, harness, arguments, remedy):
    result = harness("run", *arguments)
    assert (result.status, result.out) == (2, "")
    assert remedy in result.err
