"""A crate's releases come from the registry that Cargo is set up to use."""

import json
import shutil

import pytest

from harness.errors import HarnessError
from harness.history.tracked import expand
from harness.interface.arguments import make_request

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not on PATH")


@pytest.fixture
def releases(repo, monkeypatch):
    versions = ("0.20.0", "0.21.0", "0.21.1", "0.21.2", "0.21.3-rc1", "0.21.10", "0.22.0")
    common = {"name": "tokenizers", "deps": [], "cksum": "0" * 64, "features": {}}
    index = "\n".join(json.dumps(common | {"vers": v, "yanked": v == "0.21.2"}) for v in versions)
    source = (
        f'[source.crates-io]\nreplace-with = "own"\n[source.own]\nlocal-registry = "{repo.path}/registry"\n'
    )
    repo.write({"registry/index/to/ke/tokenizers": index, "cargo/config.toml": source})
    monkeypatch.setenv("CARGO_HOME", str(repo.path / "cargo"))
    monkeypatch.chdir(repo.path)
    return lambda word: [side.version for side in expand([word], make_request(None, config=None))]


def test_a_range_leaves_out_yanked_releases_and_pre_releases(releases):
    assert releases("tokenizers-rust==0.21.0..0.22.0") == ["0.21.0", "0.21.1", "0.21.10", "0.22.0"]
    assert releases("tokenizers-rust==0.21.2..0.22.0") == ["0.21.2", "0.21.10", "0.22.0"]


def test_a_range_that_the_registry_lacks_is_refused(releases):
    with pytest.raises(HarnessError, match="Cannot list the releases of the crate tokenizers"):
        releases("tokenizers-rust==0.1.0..0.2.0")
