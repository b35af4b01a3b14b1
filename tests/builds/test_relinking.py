"""A library that is linked again gives the same answers from other addresses."""

import subprocess

import pytest

from harness.environments.builder import build_environment
from harness.environments.layouts import may_differ_by_layout, relinked
from harness.environments.sameness import build_the_same
from harness.rounds.budget import Budget
from harness.rounds.team import Team
from harness.settings.config import find_project
from harness.sides.plans import make_plans
from harness.sides.words import Worktree

CRATE = '[package]\nname = "tok"\nversion = "0.1.0"\nedition = "2021"\n'
# The second id says where in its page the function lies.
IDS = "#[inline(never)] pub fn ids() -> Vec<u32> {{ vec![{}, (ids as *const () as usize % 4096) as u32] }}\n"
NATIVE = {
    "harness.toml": '[engine]\nadapter = "bench/a.rs"',
    "Cargo.toml": CRATE,
    "bench/a.rs": """
        struct Adapter;
        impl harness::Tokenizer for Adapter {
            type Encoding = Vec<u32>;
            fn load(_: &str) -> harness::Result<Self> { Ok(Adapter) }
            fn encode(&self, _: &str) -> harness::Result<Vec<u32>> { Ok(tok::ids()) }
        }
        harness::export!(Adapter);""",
    "src/lib.rs": IDS.format(7),
}
MODULE = """
#[pyo3::pymodule] mod tok {
    #[pyo3::pyfunction] fn ids() -> Vec<u32> { crate::ids() }
}"""
EXTENSION = {
    "harness.toml": '[engine]\nadapter = "bench/a.py"',
    "pyproject.toml": '[build-system]\nrequires = ["maturin"]\nbuild-backend = "maturin"\n',
    "Cargo.toml": CRATE
    + '[lib]\ncrate-type = ["cdylib"]\n[profile.release]\nopt-level = 0\n[dependencies]\n'
    + 'pyo3 = { version = "0.26", features = ["extension-module"] }',
    "bench/a.py": "import tok\nclass T:\n    def encode(self, text): return tok.ids()\nload = lambda _: T()",
    "src/lib.rs": IDS.format(7) + MODULE,
}


def links_with_lld():
    about = subprocess.run(["rustc", "-vV"], capture_output=True, text=True, check=True).stdout
    return "host: x86_64-unknown-linux-gnu" in about and int(about.split(".")[1]) >= 90


@pytest.mark.parametrize("files", [NATIVE, EXTENSION], ids=["adapter in Rust", "extension module"])
def test_other_layouts_of_the_same_code(repo, tmp_path, monkeypatch, files):
    if not links_with_lld():
        pytest.skip("Rust does not link with LLD here")
    monkeypatch.chdir(repo.path)
    items = tmp_path / "items.json"
    items.write_text('["text"]')

    def build(changes):
        repo.commit(changes)
        environment = build_environment(*make_plans([Worktree()], find_project()))
        assert not environment.failure, environment.failure
        return environment

    def ids(environment):
        with Team([environment], Budget(60)) as team:
            team.greet()
            team.ask_all({"do": "load", "model": "any", "setup": []})
            team.ask_all({"do": "prepare", "operation": "encode", "items": str(items), "model": ""})
            return tuple(team.ask_all({"do": "outputs"})[0]["outputs"][0])

    base = build(files)
    found = []
    for seed in range(1, 7):
        with relinked(base, seed) as environment:
            found.append(ids(environment))
    assert {id_ for id_, _ in found} == {7}
    assert len(set(found)) > 2
    assert ids(base) == ids(base)

    unused = build({"src/unused.rs": "// No module names this file."})
    assert build_the_same(base, unused)
    assert not may_differ_by_layout(base, unused)

    head = build({"src/lib.rs": files["src/lib.rs"].replace("7", "8", 1)})
    assert not build_the_same(base, head)
    assert may_differ_by_layout(base, head)
    with relinked(head, 1) as environment:
        assert ids(environment)[0] == 8
