"""Each side gets a Rust program of its own, however Cargo is set up."""

import json
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="needs Rust")

MANIFEST = '[package]\nname = "{}"\nversion = "{}"\nedition = "2021"\n'
BENCH = MANIFEST.format("tok", "0.1.0") + '[[bench]]\nname = "b"\nharness = false\n'
COMMAND = '[command]\nbuild = "{}"\nrun = "{}"\n'


def printing(time):
    return f'fn main() {{ println!("BenchmarkA 100 {time} ns/op") }}'


@pytest.fixture(autouse=True)
def cargo_home(tmp_path, monkeypatch):
    (tmp_path / "cargo").mkdir()
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    return tmp_path / "cargo"


@pytest.fixture
def compare(repo, harness, tmp_path, monkeypatch):
    """Head's benchmark prints three times base's figure."""
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))

    def compare(config):
        repo.commit({"harness.toml": config, "Cargo.toml": BENCH, "benches/b.rs": printing(100)})
        repo.commit({"benches/b.rs": printing(300)})
        return harness("compare", "HEAD~1", "HEAD", "--format=json")

    return compare


@pytest.mark.parametrize("key", ["target-dir", "build-dir"])
@pytest.mark.parametrize("source", ["home", "tracked", "variable", "env"])
def test_one_output_folder_for_all_projects(repo, compare, cargo_home, tmp_path, monkeypatch, key, source):
    shared = tmp_path / "shared"
    setting, variable = f'[build]\n{key} = "{shared}"', f"CARGO_BUILD_{key.replace('-', '_').upper()}"
    config = COMMAND.format("cargo bench --no-run", "cargo bench")
    if source == "home":
        (cargo_home / "config.toml").write_text(setting)
    elif source == "tracked":
        repo.write({".cargo/config.toml": setting})
    elif source == "variable":
        monkeypatch.setenv(variable, str(shared))
    else:
        config += f'env = {{ {variable} = "{shared}" }}'
    assert compare(config).row("A")["verdict"] == "regressed"
    assert not shared.exists()


def test_a_layout_with_no_deps_folder(repo, compare, monkeypatch, tmp_path):
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")
    settings = f'[build]\nbuild-dir = "{tmp_path}/shared"\n[unstable]\nbuild-dir-new-layout = true'
    repo.write({".cargo/config.toml": settings})
    assert compare(COMMAND.format("", "cargo bench")).row("A")["verdict"] == "regressed"
    assert not (tmp_path / "shared").exists()


def test_a_run_that_names_a_shared_folder_is_refused(compare, tmp_path):
    result = compare(COMMAND.format("true", f"cargo bench --target-dir {tmp_path}/shared"))
    assert (result.status, "both sides would run the same program" in result.err) == (2, True)


def test_a_target_that_links_to_another_disk(repo, compare, tmp_path):
    (tmp_path / "shared").mkdir()
    (repo.path / "target").symlink_to(tmp_path / "shared")
    assert compare(COMMAND.format("cargo bench --no-run", "cargo bench")).row("A")["verdict"] == "regressed"
    assert not any((tmp_path / "shared").iterdir())


def test_an_installed_program_stays_with_its_side(repo, compare, cargo_home):
    repo.write({"src/main.rs": 'include!("../benches/b.rs");'})
    result = compare(COMMAND.format("cargo install --path .", "tok"))
    assert not (cargo_home / "bin").exists()
    assert result.row("A")["verdict"] == "regressed"


@pytest.mark.parametrize(
    "settings",
    [
        "",
        '[build]\nbuild-dir = "work"',
        '[build]\ntarget-dir = "out"',
        "[unstable]\nbuild-dir-new-layout = true",
    ],
)
def test_output_is_reused_but_no_program_is_left_over(build, monkeypatch, settings):
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")  # a stable Cargo ignores [unstable]
    files = {"src/main.rs": "fn main() {}", ".cargo/config.toml": settings}
    files["harness.toml"] = COMMAND.format("cargo build --release", "true")
    build(files | {"Cargo.toml": MANIFEST.format("old", "0.1.0")})
    tree = build({"Cargo.toml": MANIFEST.format("new", "0.1.0")}).tree
    assert list(tree.rglob("old*")), "nothing was carried over"
    assert [path.name for path in tree.glob("*/release/???") if path.is_file()] == ["new"]


def test_a_lifted_cap_frees_that_crate_and_no_other(build, cargo_home, tmp_path):
    def publish(name, version):
        folder = tmp_path / "crates" / f"{name}-{version}"
        (folder / "src").mkdir(parents=True)
        (folder / "Cargo.toml").write_text(MANIFEST.format(name, version))
        (folder / "src/lib.rs").write_text(f'pub const VERSION: &str = "{version}";')
        (folder / ".cargo-checksum.json").write_text(json.dumps({"files": {}, "package": "0" * 64}))

    def versions(allowed):
        needs = f'[dependencies]\ncapped = "{allowed}"\nother = "1"\n'
        files = {
            "harness.toml": COMMAND.format("cargo build", "true"),
            "Cargo.toml": MANIFEST.format("tok", "0.1.0") + needs,
            "src/main.rs": 'fn main() { print!("{} {}", capped::VERSION, other::VERSION) }',
        }
        return subprocess.check_output([build(files).tree / "target/debug/tok"], text=True)

    source = f'[source.crates-io]\nreplace-with = "here"\n[source.here]\ndirectory = "{tmp_path}/crates"'
    (cargo_home / "config.toml").write_text(source)
    for release in (("capped", "1.0.0"), ("capped", "1.1.0"), ("other", "1.0.0")):
        publish(*release)
    assert versions(">=1, <1.1") == "1.0.0 1.0.0"
    publish("other", "1.1.0")
    assert versions(">=1") == "1.1.0 1.0.0"
