"""A cache, a temporary folder and servers that each test has to itself."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from harness.environments.builder import build_environment
from harness.settings.config import find_project
from harness.sides.plans import make_plans
from harness.sides.words import Worktree


def _wait_until(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


@pytest.fixture
def wait_until():
    return _wait_until


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "my cäche"))
    monkeypatch.delenv("HARNESS_CACHE_GB", raising=False)
    return tmp_path / "my cäche"


@pytest.fixture
def quick(tmp_path):
    """Options for a comparison that downloads no model and no text."""
    model, corpus = tmp_path / "model.json", tmp_path / "corpus.txt"
    model.write_text('{"model": {}}')
    corpus.write_text("".join(f"a few words on line {number}\n" for number in range(200)))
    return ("--model", model, "--corpus", corpus, "--filter", "custom/encode", "--threshold", "50%")


@pytest.fixture
def build(repo, monkeypatch):
    """Builds the working tree of `repo`."""
    monkeypatch.chdir(repo.path)
    return lambda: build_environment(*make_plans([Worktree()], find_project()))


class Background:
    """Starts Python, and knows what that leaves behind."""

    def __init__(self, folder, temporary):
        self.folder, self.temporary = folder, temporary
        temporary.mkdir()

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.temporary), "STARTED_BY": str(self.temporary)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("STARTED_BY") == str(self.temporary):
                    found.append(process)
        return found

    def wait_until_nothing_is_left(self):
        _wait_until(lambda: not self.processes() and not any(self.temporary.iterdir()))


@pytest.fixture
def background(repo, tmp_path):
    started = Background(repo.path, tmp_path / "my tëmp")
    yield started
    for process in started.processes():
        with suppress(psutil.Error):
            process.kill()


class Server(ThreadingHTTPServer):
    """Serves `files`, and does `fault` to the one named `spoilt`: "cut", "wrong", "stall" or a status."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.spoilt, self.fault = {}, "", None
        self.stalled, self.closing = threading.Event(), threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        fault = server.fault if path == server.spoilt else None
        if path not in server.files or isinstance(fault, int):
            self.send_error(fault or 404)
            return
        body = server.files[path]
        self.send_response(200)
        headers = {"Content-Type": "text/html", "Cache-Control": "max-age=3600", "Content-Length": len(body)}
        for name, value in (headers | {"ETag": '"one"', "X-Repo-Commit": "1" * 40}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            half = body[: len(body) // 2]
            self.wfile.write({"cut": half, "stall": half, "wrong": b"x" * len(body), None: body}[fault])
            if fault == "stall":
                server.stalled.set()
                server.closing.wait()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.closing.set()
        running.shutdown()
