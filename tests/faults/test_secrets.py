"""No secret or environment value reaches a log, a report, a stored run or the cache."""

import os
import shutil

import pytest
from small_engine import CONFIG

from harness.errors import HarnessError
from harness.sides import snapshot
from harness.system import children


@pytest.mark.parametrize(
    ("variables", "log"),
    [
        ({"DEPLOY_PAT": "hunter22"}, "used hunter22"),
        ({"SIGNING_KEY": "BEGIN\nhunter22\nEND"}, repr("BEGIN\nhunter22\nEND")),
        ({"PASSWORD": "a/b hunter22"}, "GET /?p=a%2Fb%20hunter22"),
        ({"A_TOKEN": "12345678", "B_TOKEN": "12345678hunter22"}, "12345678hunter22"),
        ({"INDEX": "https://me:hunter22@example.com"}, "bad password hunter22"),
        ({"HOOK": "https://example.com/a1b2c3d4hunter22"}, "POST https://example.com/a1b2c3d4hunter22"),
        ({"PLACE": "/hunter22"}, "PLACE=/hunter22"),
        ({"PLACE": "/hunter22"}, "environ({'PLACE': '/hunter22'})"),
        ({"SERVER": "hunter22.internal"}, "cannot reach hunter22.internal:80"),
        ({}, "https://me@example.com:hunter22@example.com/x"),
        ({}, "https://example.com/x?a=1&X-Amz-Signature=hunter22&b=2"),
        ({}, "> Authorization: Bearer hunter22"),
        ({"TOKEN": "cut-off-hunter22"}, "off-hunter22 " + "." * children.LOG_TAIL),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_log_loses_it(monkeypatch, variables, log):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert "hunter22" not in children.readable(log.encode())


def test_a_benchmarks_output_stays_readable(monkeypatch):
    for name, value in {"THREADS": "4", "BENCH": "BenchmarkLlama3Encode1024", "PACKAGE": "a/tok-go"}.items():
        monkeypatch.setenv(name, value)
    output = "pkg: a/tok-go\nBenchmarkLlama3Encode1024/THREADS=4 10 5 ns/op"
    assert children.run(["echo", output]) == output


def test_a_build_that_prints_its_environment_stores_none_of_it(repo, harness, quick, tmp_path, own_cache):
    repo.commit_engine(config=f'{CONFIG}build = "env; echo at $SERVER; test ! -e broken"\n')
    repo.commit({"broken": ""})
    env = os.environ | {"WORD": "hunter", "SERVER": "hunter.internal"}
    out = tmp_path / "out"
    result = harness("compare", "HEAD~1", "HEAD", *quick, "--out", out, "--format", "json", env=env)
    assert (result.status, "at $SERVER" in result.out) == (1, True)
    stored = [path.read_text() for path in (*out.iterdir(), *own_cache.glob("runs/*/*"))]
    assert "hunter" not in "".join([result.out, result.err, *stored])


@pytest.mark.parametrize("relative", [False, True])
def test_a_submodules_credentials_stay_out_of_the_cache_and_errors(
    repo, make_repo, server, own_cache, tmp_path, monkeypatch, relative
):
    library = make_repo("library")
    library.commit({"tok.py": ""})
    host = server.url.replace("//", "//me:hunter22@")
    repo.git("submodule", "add", "-q", str(library.path), "vendor")
    repo.git("remote", "add", "origin", f"{host}/project")
    url = "../library" if relative else f"{host}/library"
    repo.git("config", "-f", ".gitmodules", "submodule.vendor.url", url)
    commit = repo.commit({})
    for copy in ("vendor", ".git/modules"):
        shutil.rmtree(repo.path / copy)
    with pytest.raises(HarnessError, match="git submodule update") as refused:
        snapshot.of_commit(repo.path, commit)
    assert "hunter22" not in str(refused.value)

    # Only the URL that has the credentials leads to the library.
    rewriting = {"COUNT": "1", "KEY_0": f"url.{tmp_path}.insteadOf", "VALUE_0": host}
    for name, value in rewriting.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert "vendor/tok.py" in snapshot.of_commit(repo.path, commit)
    assert not [path for path in own_cache.rglob("*") if path.is_file() and b"hunter22" in path.read_bytes()]
