"""A spoilt download is an error that is not kept, and never a finding."""

import hashlib
import io
import os
import zipfile

import pytest
from small_engine import CONFIG

from harness.errors import HarnessError
from harness.workloads import downloads

MODEL = b'{"model": {"vocab": {"a": 0}}}'
WHEEL = "/dep-1-py3-none-any.whl"


@pytest.fixture
def index(server, tmp_path, monkeypatch):
    """The only package index, with one wheel."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        wheel.writestr("dep.py", "#" * 5000)
        wheel.writestr("dep-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: dep\nVersion: 1\n")
        wheel.writestr("dep-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("dep-1.dist-info/RECORD", "")
    server.files = {WHEEL: content.getvalue(), "/dep/": f'<a href="{WHEEL}">{WHEEL[1:]}</a>'.encode()}
    server.spoilt = WHEEL
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    pip = {"INDEX_URL": server.url, "TRUSTED_HOST": "127.0.0.1", "CONFIG_FILE": os.devnull, "RETRIES": 0}
    pip |= {"RESUME_RETRIES": 0, "DISABLE_PIP_VERSION_CHECK": 1}
    uv = {"DEFAULT_INDEX": server.url, "NO_CONFIG": 1, "HTTP_RETRIES": 0}
    for tool, settings in (("PIP", pip), ("UV", uv)):
        for name, value in (settings | {"CACHE_DIR": tmp_path / tool}).items():
            monkeypatch.setenv(f"{tool}_{name}", str(value))
    return server


@pytest.mark.parametrize("fault", ["cut", "wrong", "stall", 503])
def test_a_spoilt_dependency_is_not_the_revisions_fault(index, repo, build, monkeypatch, fault):
    repo.commit_engine(config=f'{CONFIG}requires = ["dep"]\n')
    index.fault = fault
    with monkeypatch.context() as impatient, pytest.raises(HarnessError, match="A download failed"):
        impatient.setenv("UV_HTTP_TIMEOUT", "1")
        build()
    index.fault = None
    assert build().side.packages == {"dep": "1"}


def test_source_that_a_compiler_quotes_is_no_failed_download(repo, build):
    log = 'error[E0308]: mismatched types\n12 |     get(url).expect("Failed to download model");\n'
    repo.commit({"harness.toml": '[command]\nbuild = "cat log; false"\nrun = "true"\n', "log": log})
    assert "E0308" in build().failure


def test_a_dependency_that_does_not_exist_is_the_revisions_fault(index, repo, build):
    repo.commit_engine(config=f'{CONFIG}requires = ["dep==2"]\n')
    assert "dep==2" in build().failure


@pytest.mark.parametrize("fault", ["cut", "wrong"])
def test_a_spoilt_data_wheel_is_not_kept(index, monkeypatch, fault):
    pinned = downloads.Wheel("dep==1", hashlib.sha256(index.files[WHEEL]).hexdigest())
    monkeypatch.setitem(downloads.sources().wheels, "dep", pinned)
    index.fault = fault
    with pytest.raises(HarnessError, match="Cannot download dep==1"):
        downloads.wheel_path("dep")
    index.fault = None
    assert downloads.wheel_path("dep").read_bytes() == index.files[WHEEL]


@pytest.fixture
def fetch_model(server, background, tmp_path, monkeypatch):
    """Starts a process that prints a model of the only Hub: the library reads its address on import."""
    server.spoilt = "/some/model/resolve/main/tokenizer.json"
    server.files = {server.spoilt: MODEL}
    for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_ENDPOINT", server.url.replace("//", "//me:hunter22@"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    script = "from harness.workloads.models import model_path; print(model_path('some/model').read_text())"
    return lambda: background.start("-c", script)


@pytest.mark.parametrize(("fault", "message"), [("wrong", "is not valid JSON"), ("cut", "Cannot download")])
def test_a_spoilt_model_is_not_kept(server, fetch_model, fault, message):
    server.fault = fault
    errors = fetch_model().communicate()[1]
    assert (message in errors, "hunter22" in errors) == (True, False)
    server.fault = None
    assert fetch_model().communicate()[0].strip() == MODEL.decode()


def test_a_kill_in_the_middle_of_a_model_leaves_nothing(server, fetch_model, background):
    server.fault = "stall"
    with fetch_model() as process:
        assert server.stalled.wait(60)
        process.kill()
    background.wait_until_nothing_is_left()
    server.fault = None
    assert fetch_model().communicate()[0].strip() == MODEL.decode()
