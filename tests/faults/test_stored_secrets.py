"""Secrets that the harness's own environment does not give away stay out of runs, records and pages."""

import json
import random
import string

import pytest
from small_engine import CONFIG

from harness.system import redaction


def jumble(length, alphabet=string.ascii_letters + string.digits):
    """Made here, so that no scanner takes this file for a leak."""
    return "".join(random.Random(length).choices(alphabet, k=length))


HUB, GITHUB, GOOGLE = f"hf_{jumble(34, string.ascii_letters)}", f"ghp_{jumble(36)}", f"AIza{jumble(35)}"


@pytest.fixture
def everything(harness, tmp_path, own_cache):
    """Runs a command, and gives its status with all that it printed and stored."""
    kept = tmp_path / "kept"

    def run(command, *words):
        places = ["--results", kept] if command == "track" else ["--out", kept, "--html", kept / "page.html"]
        result = harness(command, *words, *places, *(["--format", "json"] if command != "track" else []))
        files = [*kept.glob("*"), *own_cache.glob("runs/*/*")]
        return result.status, "".join([result.out, result.err, *(path.read_text() for path in files)])

    return run


def leaked(text, *secrets):
    """Any ten characters in a row count."""
    return [s for s in secrets if any(s[at : at + 10] in text for at in range(max(len(s) - 9, 1)))]


@pytest.mark.parametrize("command", ["compare", "run", "track"])
def test_a_crash_message(repo, quick, everything, command):
    repo.commit_engine()
    repo.write({"message": f"denied {HUB}, ({GITHUB}) [{GOOGLE}]\nX-Api-Key: opensesame\nfor good"})
    repo.commit_engine(extra="raise OSError(open('message').read())")
    sides = {"compare": ["HEAD~1", "HEAD"], "run": ["--engine", "."], "track": []}[command]
    _, text = everything(command, *sides, *quick)
    assert "for good" in text
    assert leaked(text, HUB, GITHUB, GOOGLE, "opensesame") == []


@pytest.mark.parametrize(
    "settings",
    [
        CONFIG,
        f'{CONFIG}build = "echo at $PLACE; test ! -e broken"\n',
        '[command]\nrun = "test ! -e broken && echo BenchmarkA 1 1 ns/op || (echo at $PLACE; exit 1)"\n',
    ],
    ids=["worker", "build", "command"],
)
def test_the_values_of_env(repo, quick, everything, settings):
    settings += 'env = {PLACE = "opensesame"}\n'
    repo.commit_engine(config=settings)
    repo.write({"broken": ""})
    repo.commit_engine(extra="raise OSError('at ' + os.environ['PLACE'])", config=settings)
    status, text = everything("compare", "HEAD~1", "HEAD", *(quick if "engine" in settings else ()))
    assert (status, "at $PLACE" in text, "opensesame" in text) == (1, True, False)


def test_an_output_difference(repo, quick, everything, tmp_path):
    (tmp_path / "corpus.txt").write_text(f"log in with {GITHUB} now\n" * 200)
    adapter = repo.path / "adapter.py"
    for ending in "ab":
        repo.commit_engine()
        gives = f'return "{"words " * 30}{HUB[:-1]}{ending} {"and " * 10}{GOOGLE * 9}"'
        repo.write({"adapter.py": adapter.read_text().replace('return " ".join(map(str, ids))', gives)})
        repo.git("tag", ending, repo.commit({}))
    status, text = everything("compare", "a", "b", *quick, "--filter", "custom/decode")
    assert (status, "output-changed" in text, "log in with" in text) == (1, True, True)
    assert leaked(text, HUB, GITHUB, GOOGLE) == []


def test_imported_text(repo, everything):
    start = f"pkg: a/{GITHUB}\napi-key: opensesame\n"
    lines = "BenchmarkGet/{} 10 {} ns/op\n"
    repo.write({"old.txt": start + (lines.format(HUB, 100) + lines.format(GOOGLE, 100)) * 6})
    failure = f"--- FAIL: BenchmarkPut\n    put_test.go:9: denied {GITHUB}\nFAIL\n"
    repo.write({"new.txt": start + (lines.format(HUB, 200) + lines.format(GOOGLE, 100)) * 6 + failure})
    status, text = everything("compare", "old.txt", "new.txt")
    assert (status, "denied" in text) == (1, True)
    assert leaked(text, HUB, GITHUB, GOOGLE, "opensesame") == []


def test_cases_that_differ_only_in_a_secret_stay_apart_and_can_be_accepted(repo, harness):
    for name, time in (("old.json", 1.0), ("new.json", 2.0)):
        results = [{"command": f"get {token}", "times": [time] * 6} for token in (HUB, HUB[:-1] + "x")]
        repo.write({name: json.dumps({"results": results})})
    result = harness("compare", "old.json", "new.json", "--accept", f"get {HUB}", "--format", "json")
    assert sorted(row["accepted"] for row in result.json["cases"]) == [False, True]
    assert len({row["name"] for row in result.json["cases"]}) == 2
    assert leaked(result.out, HUB) == []


def test_an_error_that_quotes_a_file(repo, harness):
    repo.write({"old.txt": f"BenchmarkA 10 1 ns/op\nBenchmarkA 10 {GOOGLE} ns/op\n"})
    result = harness("compare", "old.txt", "old.txt")
    assert "BenchmarkA 10" in result.out + result.err
    assert leaked(result.out + result.err, GOOGLE) == []


def test_an_ordinary_comparison_does_not_load_the_catalogue(repo, harness, quick, monkeypatch):
    repo.commit_engine()
    repo.commit_engine(work=2)
    repo.write({"old.txt": "BenchmarkGPT2EncodeBatch-16 10 1 ns/op\nBenchmarkEncodeBPEParallel 10 1 ns/op\n"})
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    for words in (("HEAD~1", "HEAD", *quick), ("old.txt", "old.txt")):
        imported = harness("compare", *words).err
        assert ("secret_shapes" in imported, "kingfisher" in imported) == (True, False)


@pytest.mark.parametrize(
    ("log", "secret"),
    [
        ("{'x-api-key': '%s'}", "opensesame"),
        ("> Cookie: session=%s", "opensesame"),
        ("> Authorization: %s", "opensesame"),
        ("PRIVATE-TOKEN: %s", "opensesame"),
        ('{"password": "%s"}', "open sesame"),
        ("denied hf_%s", "a" * 34),
        ("denied github_pat_%s", "A" * 82),
        ("denied sk-proj-%s", jumble(48)),
        ("denied eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.%s", jumble(43)),
        ("-----BEGIN RSA PRIVATE " + "KEY-----\n%s", f"{jumble(64)}\n{jumble(63)}"),
    ],
    ids=lambda value: value[:20],
)
def test_other_shapes(log, secret):
    (once,) = redaction.clean([log % secret], logs=True)
    assert leaked(once, secret) == []
    assert redaction.clean([once], logs=True) == [once]


def test_what_a_tokenizer_says_of_tokens_and_keys_stays():
    log = "KeyError: 'unk_token'\ntoken: [UNK], key=vocab, in hf_hub_download at " + "0a" * 20
    assert redaction.clean([log], logs=True) == [log]


def test_a_long_text_is_searched_in_pieces_that_miss_nothing(monkeypatch):
    from harness.system import secret_shapes

    scanner, sizes = secret_shapes._scanner(), []

    class Watched:
        def scan(self, text):
            sizes.append(len(text))
            return scanner.scan(text)

    monkeypatch.setattr(secret_shapes, "_scanner", Watched)
    assert redaction.clean([f"{GOOGLE}  " * 3000]) == ["***  " * 3000]
    assert max(sizes) < 20_000
