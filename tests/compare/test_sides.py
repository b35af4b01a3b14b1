"""Each side runs its own code, however the repository is laid out, and the checkout is left alone."""

import shutil

import pytest
from small_engine import ADAPTER, CONFIG

QUICK = ("--filter", "mixed/short-call", "--format", "json", "--threshold", "25%")
CALLER = (
    "import {module}\n\nclass E:\n    encode = staticmethod({module}.encode)\n\nload = lambda path: E()\n"
)
PYPROJECT = '[project]\nname = "{name}"\nversion = "1"\ndependencies = {dependencies}\n'


def gives(number):
    return f"def encode(text):\n    return [{number}]\n"


def outputs(result):
    assert result.status == 1, result.err + result.out
    found = result.row("mixed/short-call", "output")["difference"]
    return found["base"], found["head"]


def state_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_dirty_tree_from_a_subfolder_against_a_tag_with_a_detached_head(repo, harness):
    repo.commit(
        {"harness.toml": CONFIG, "adapter.py": CALLER.format(module="tok"), "tok.py": gives(1), "d/x": ""}
    )
    repo.git("tag", "-a", "v1", "-m", "one")
    repo.git("checkout", "-q", "--detach")
    repo.write({"tok.py": "from untracked import encode\n", "untracked.py": gives(2)})
    before = state_of(repo.path)
    assert outputs(harness("compare", "v1", ".", *QUICK, cwd=repo.path / "d")) == ("[1]", "[2]")
    assert state_of(repo.path) == before


@pytest.mark.parametrize("initialised", [True, False])
def test_each_revision_has_its_own_submodule(repo, make_repo, harness, initialised):
    library = make_repo("library")
    library.commit({"tok.py": gives(1)})
    repo.git("submodule", "add", "-q", str(library.path), "vendor")
    repo.commit({"harness.toml": CONFIG, "adapter.py": CALLER.format(module="vendor.tok")})
    library.commit({"tok.py": gives(2)})
    repo.git("submodule", "update", "-q", "--remote")
    repo.commit({})
    if not initialised:
        repo.git("submodule", "deinit", "-q", "vendor")
        shutil.rmtree(repo.path / ".git" / "modules")
    assert outputs(harness("compare", "HEAD~1", ".", *QUICK)) == ("[1]", "[2]")


def test_a_package_in_a_subfolder_with_a_dependency_beside_it(repo, harness):
    sources = '[tool.uv.sources]\nsibling-core = { path = "../core" }\n'
    files = {
        "harness.toml": f'{CONFIG}install = "python"\n',
        "adapter.py": CALLER.format(module="tok"),
        "python/pyproject.toml": PYPROJECT.format(name="tok", dependencies='["sibling-core", "six"]')
        + sources,
        "python/tok.py": "from core import encode\n",
        "core/pyproject.toml": PYPROJECT.format(name="sibling-core", dependencies='["idna==3.7"]'),
        "core/core.py": gives(1),
    }
    repo.commit(files)
    changed = PYPROJECT.format(name="sibling-core", dependencies='["idna==3.10"]')
    repo.commit({"core/core.py": gives(2), "core/pyproject.toml": changed})
    result = harness("compare", "HEAD~1", "HEAD", *QUICK)
    assert outputs(result) == ("[1]", "[2]")
    assert result.json["notes"] == ["Dependencies differ between the sides: idna 3.7 → 3.10."]

    repo.commit({"python/setup.py": "raise SystemExit('planted build error')"})
    failed = harness("compare", "HEAD~1", "HEAD", *QUICK)
    assert failed.status == 1
    assert "planted build error" in failed.row("mixed/short-call")["detail"]
    assert harness("compare", "HEAD", "HEAD~1", *QUICK).status == 2


BINDING = """
use pyo3::prelude::*;

#[pyfunction]
fn encode(text: &str) -> Vec<u64> {
    assert!(!cfg!(debug_assertions));
    engine::encode(text)
}

#[pymodule]
fn tok(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(encode, module)?)
}
"""
CRATE = """
pub fn encode(text: &str) -> Vec<u64> {
    let mut hash = 0u64;
    for _ in 0..ROUNDS {
        hash = std::hint::black_box(text).bytes().fold(7, |h: u64, b| (h ^ b as u64).wrapping_mul(31));
        std::hint::black_box(hash);
    }
    vec![hash]
}
"""


@pytest.mark.skipif(not shutil.which("cargo"), reason="needs Rust")
def test_a_slowdown_in_a_crate_beside_a_maturin_project(repo, harness):
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    binding = '[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nengine = { path = "../engine" }\n'
    backend = '[build-system]\nrequires = ["maturin>=1,<2"]\nbuild-backend = "maturin"\n'
    repo.commit(
        {
            "harness.toml": f'{CONFIG}install = "python"\n',
            "adapter.py": CALLER.format(module="tok"),
            "engine/Cargo.toml": package.format("engine"),
            "engine/src/lib.rs": CRATE.replace("ROUNDS", "50"),
            "python/Cargo.toml": package.format("tok") + binding + 'pyo3 = "0.27"\n',
            "python/src/lib.rs": BINDING,
            "python/pyproject.toml": PYPROJECT.format(name="tok", dependencies="[]") + backend,
        }
    )
    repo.commit({"engine/src/lib.rs": CRATE.replace("ROUNDS", "200")})
    # Back to the first source: the compiler cache now holds a newer, different build.
    repo.commit({"engine/src/lib.rs": CRATE.replace("ROUNDS", "50"), "README": ""})
    for base, head, verdict in (("HEAD~2", "HEAD~1", "regressed"), ("HEAD~1", "HEAD", "improved")):
        row = harness("compare", base, head, *QUICK).row("mixed/short-call")
        assert row["verdict"] == verdict, row


@pytest.mark.skipif(not shutil.which("cargo"), reason="needs Rust")
def test_a_program_that_only_base_builds_is_not_left_for_head(repo, harness):
    config = f'{CONFIG}build = "cargo build --release -q && target/release/old"\n'
    manifest = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    repo.write({"src/main.rs": "fn main() {}", "Cargo.toml": manifest.format("old")})
    repo.commit_engine(config=config)
    repo.commit({"Cargo.toml": manifest.format("new")})
    assert harness("compare", "HEAD~1", "HEAD", *QUICK).row("mixed/short-call")["verdict"] == "failed"


def test_source_outranks_an_installed_package_of_its_name(repo, harness):
    config = f'{CONFIG}install = "src"\nrequires = ["six"]\n'
    repo.commit({"harness.toml": config, "adapter.py": CALLER.format(module="six"), "src/six.py": gives(1)})
    repo.commit({"src/six.py": gives(2)})
    assert outputs(harness("compare", "HEAD~1", "HEAD", *QUICK)) == ("[1]", "[2]")


@pytest.mark.parametrize("setting", ['dir = "/"', 'install = "../other"', 'data = ["../"]'])
def test_a_path_out_of_the_repository_is_refused(repo, harness, setting):
    repo.commit_engine(config=f"{CONFIG}{setting}\n")
    result = harness("compare", "HEAD", "HEAD", *QUICK)
    assert (result.status, "not inside the project" in result.err) == (2, True)


def test_the_commit_that_adds_the_harness(repo, harness):
    repo.commit({"tok.py": gives(1)})
    repo.commit({"harness.toml": CONFIG, "adapter.py": CALLER.format(module="tok"), "tok.py": gives(2)})
    result = harness("compare", "HEAD~1", "HEAD", *QUICK)
    assert outputs(result) == ("[1]", "[2]")
    assert any("borrowed" in note for note in result.json["notes"])


def test_code_from_the_checkout_is_refused(repo, harness):
    reaching = f"import sys\nsys.path.insert(0, {str(repo.path)!r})\n" + CALLER.format(module="tok")
    repo.commit({"harness.toml": CONFIG, "adapter.py": reaching, "tok.py": gives(1)})
    result = harness("compare", "HEAD", "HEAD", *QUICK)
    assert result.status == 2
    assert f"loaded {repo.path / 'tok.py'}" in result.err


def test_a_change_outside_paths_passes_without_building(repo, harness):
    adapter = ADAPTER.format(work=1, extra="pass")
    repo.commit({"harness.toml": f'paths = ["**/*.py"]\n{CONFIG}build = "false"\n', "adapter.py": adapter})
    repo.commit({"README": "words"})
    result = harness("compare", "HEAD~1", "HEAD", *QUICK)
    assert (result.status, result.json["cases"]) == (0, [])
    repo.commit({"adapter.py": f"{adapter}\n"})
    assert harness("compare", "HEAD~1", "HEAD", *QUICK).status == 2
    repo.write({"harness.toml": f'paths = ["scr/**"]\n{CONFIG}'})
    assert "matches no file" in harness("compare", "HEAD~1", "HEAD", *QUICK).err


def test_one_misspelt_path_lets_no_change_pass(repo, harness):
    config = f'paths = ["adaptor.py", "harness.toml"]\n{CONFIG}'
    repo.commit_engine(config=config)
    repo.commit_engine(extra="raise KeyError", config=config)
    result = harness("compare", "HEAD~1", "HEAD", *QUICK)
    assert (result.status, "adaptor.py" in result.json["notes"][0]) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope", "HEAD"], "'nope' is not a git revision"),
        (["tokenizers", "HEAD"], "git:tokenizers for the git revision, or engine:tokenizers"),
        (["HEAD", "HEAD", "--filter", "gpt2/encod"], "Did you mean 'gpt2/encode'?"),
        (["v1..main"], "`harness compare v1 main`"),
        (["nwe.txt", "HEAD"], "no such file"),
        (["HEAD", "HEAD", "--corpus", "a", "--corpus", "b"], "Give it once"),
        (["HEAD", "HEAD", "--model", "."], "holds no tokenizer.json"),
        (["HEAD", "HEAD", "--suite", "brt"], "Did you mean 'bert'?"),
        (["HEAD", "HEAD", "--threshold", "0.02"], "such as 2%"),
        (["HEAD", "HEAD", "--budget", "soon"], "such as 90s"),
        (["HEAD", "HEAD", "--shard", "4/3"], "such as 2/3"),
        (["HEAD", "HEAD", "--python", "2.1"], "was not found"),
        (["HEAD", "HEAD", "--corpus", "absent.txt"], "Cannot read absent.txt"),
        (["HEAD", "HEAD", "--model", "harness.toml"], "not valid JSON"),
        (["six==1.16.0", "six==99"], "Check the version"),
    ],
)
def test_bad_input_exits_2_with_the_remedy(repo, harness, arguments, message):
    repo.commit_engine()
    repo.git("branch", "tokenizers")
    result = harness("compare", *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert "Traceback" not in result.err


def test_a_shallow_clone_says_how_to_deepen_it(repo, harness, tmp_path):
    repo.commit_engine()
    repo.commit({})
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    result = harness("compare", "HEAD~1", "HEAD", cwd=tmp_path / "shallow")
    assert result.status == 2
    assert "git fetch --unshallow" in result.err


def test_a_pipe_does_not_hide_a_failed_build(repo, harness):
    config = f'{CONFIG}build = "python -m py_compile other.py | tee log"\n'
    repo.write({"other.py": ""})
    repo.commit_engine(config=config)
    repo.commit({"other.py": "("})
    result = harness("compare", "HEAD~1", "HEAD", *QUICK)
    assert (result.status, "did not build" in result.json["cases"][0]["detail"]) == (1, True)
