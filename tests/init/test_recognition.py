"""What `harness init` writes."""

import tomllib

import pytest
import yaml

GO = {"go.mod": "module x\n", "x_test.go": "package x\nfunc BenchmarkX(b *testing.B) {}\n"}
PYTHON = {"pyproject.toml": '[project]\nname = "mytok"\nversion = "1"\n'}
BENCH = '[[bench]]\nname = "b"\nharness = false\n'


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def crate(name, criterion='"0.5"', more=""):
    manifest = f'[package]\nname = "{name}"\n[dev-dependencies]\ncriterion = {criterion}\n{BENCH}{more}'
    return {"Cargo.toml": manifest, "src/lib.rs": "", "benches/b.rs": "use criterion::*;"}


@pytest.fixture
def init(repo, harness):
    def run(files, *options):
        repo.commit(files)
        result = harness("init", *options)
        assert result.status == 0, result.err
        return tomllib.loads((repo.path / "harness.toml").read_text()), result.out

    return run


def test_a_project_in_a_subfolder(init):
    config, out = init(under("my tök", GO) | under("vendor/a", GO) | {"scripts/release.py": ""})
    assert config["command"]["dir"] == "my tök" and config["command"]["tool"] == "go"
    assert "Left out" not in out


def test_benchmarks_that_exist_come_before_an_adapter_to_complete(init):
    config, _ = init(PYTHON | crate("tok"))
    assert (config["command"]["run"], config["command"]["tool"]) == ("cargo bench --bench '*'", "criterion")


def test_kind_chooses(init, repo):
    config, out = init(PYTHON | crate("tok"), "--kind", "python")
    assert config["engine"] == {"adapter": "bench/adapter.py", "install": "."}
    assert "def load(path)" in (repo.path / "bench/adapter.py").read_text() and "Complete load()" in out


def test_a_known_engine_needs_no_adapter(init):
    package = {"pyproject.toml": '[project]\nname = "tokenizers"\n'}
    config, out = init(under("bindings/python", package) | under("core", crate("core")))
    assert config["engine"] == {"name": "tokenizers", "install": "bindings/python"}
    assert "Left out a Cargo project in core/" in out


def test_a_workspace_runs_the_members_that_have_benchmarks(init):
    root = '[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\ncriterion = { version = "0.3" }\n'
    member = crate("a", "{ workspace = true }", 'required-features = ["fast"]')
    library = {"Cargo.toml": '[package]\nname = "b"', "src/lib.rs": "pub fn encode() {}"}
    config, _ = init({"Cargo.toml": root} | under("crates/a", member) | under("crates/b", library))
    assert config["engine"] == {"adapter": "bench/adapter.rs", "crate": "b"}
    assert config["command"]["build"] == "cargo bench -p a --features=a/fast --bench '*' --no-run"
    assert config["command"]["tool"] == "criterion"


def test_a_crates_own_features_and_ignored_data(init):
    bench = 'use criterion::*; read("data/big.txt"); read("fixtures/a.txt"); group("bpe/encode");'
    files = crate("tok", more='required-features = ["http"]') | {"benches/b.rs": bench, ".gitignore": "data/"}
    config, out = init(under("core", files))
    assert "--features=http " in config["command"]["build"]
    assert config["command"]["data"] == ["core/data"]
    assert "Fetch core/data/" in out


def test_libtests_benchmarks_may_be_in_any_target(init):
    config, _ = init(crate("tok") | {"benches/old.rs": "#[bench]\nfn old() {}"})
    assert config["command"]["run"] == "cargo bench"


def test_benchmarks_alone_say_what_they_leave_unchecked(init, repo):
    config, out = init(crate("tok"), "--no-adapter")
    assert "engine" not in config and not (repo.path / "bench").exists()
    assert "no suite runs and no output is compared" in out


def test_a_known_crate_needs_no_adapter(init):
    config, _ = init(crate("tokenizers"))
    assert config["engine"] == {"name": "tokenizers-rust", "crate": "tokenizers"} and "command" in config


def test_a_broken_manifest_of_another_project_is_passed_over(init):
    config, _ = init(GO | {"tools/Cargo.toml": "[package", "site/package.json": "{"})
    assert "go test" in config["command"]["run"]


def test_cmake_targets_and_google_benchmark(init):
    lists = """\ufeffPROJECT(Tok CXX)\r
        option(TOK_BUILD_BENCHMARKS "Build them (slow)" OFF)
        add_library(support a.cpp) # add_library(tok a.cpp)
        add_library(${PROJECT_NAME}_core
                    STATIC b.cpp)
        add_library(Tok ALIAS Tok_core)
    """
    bench = """find_package(benchmark REQUIRED)
        add_executable(speed speed.cpp)
        target_link_libraries(speed PRIVATE Tok benchmark::benchmark_main)
    """
    config, out = init(under("core", {"CMakeLists.txt": lists, "perf/CMakeLists.txt": bench}))
    assert config["engine"] == {"adapter": "bench/adapter.cpp", "dir": "core", "target": "Tok_core"}
    assert "-DTOK_BUILD_BENCHMARKS=ON" in config["command"]["build"]
    assert config["command"]["tool"] == "google-benchmark"
    assert config["command"]["run"] == "harness-build/bin/speed" and "install Google Benchmark" in out


@pytest.mark.parametrize(
    ("outer", "build"),
    [
        ({"package-lock.json": ""}, "npm ci && cd packages/tok && npm run build"),
        (
            {"pnpm-lock.yaml": "", "pnpm-workspace.yaml": "", "package.json": '{"scripts": {"build": "x"}}'},
            "corepack pnpm install --frozen-lockfile && corepack pnpm run build",
        ),
    ],
)
def test_a_typescript_package_in_a_workspace(init, repo, outer, build):
    exports = '{".": {"types": "./a.d.ts", "import": {"default": "./dist/a.js"}}}'
    package = f'{{"exports": {exports}, "scripts": {{"build": "tsc"}}}}'
    files = {"package.json": '{"workspaces": ["packages/*"]}', "packages/tok/package.json": package}
    assert init(files | outer)[0]["engine"]["build"] == build
    assert 'from "../packages/tok/dist/a.js"' in (repo.path / "bench/adapter.mjs").read_text()


def test_a_folder_of_code_is_no_documentation(init):
    config, _ = init(GO | {"doc/doc.go": "", "docs/conf.py": ""})
    assert config["paths"] == ["*", "!*.md", "!docs"]


def test_a_library_that_cgo_links_is_built(init):
    config, _ = init(GO | {"x.go": "/*\n#cgo LDFLAGS: libx.a\n*/", "Makefile": "build:\n\tcargo build"})
    assert config["command"]["build"] == "make build"


def test_a_project_without_benchmarks_is_told_so(init):
    assert "Write a benchmark" in init({"go.mod": "module x\n"})[1]


def test_nothing_is_overwritten(init, repo):
    mine = {"harness.toml": "paths = []\n", ".github/workflows/harness.yml": "mine"}
    _, out = init(PYTHON | mine)
    assert repo.git("status", "--porcelain").splitlines() == [
        f"?? .github/workflows/harness-{name}.yml" for name in ("comment", "label")
    ]
    assert "Kept harness.toml" in out and "Wrote .github/workflows/harness-comment.yml" in out


def test_run_in_a_subfolder_the_workflow_goes_there(repo, harness):
    repo.commit(under("tok", GO))
    repo.git("branch", "-m", "trunk")
    assert harness("init", "--action", "me/harness@abc", cwd=repo.path / "tok").status == 0
    assert (repo.path / "tok/harness.toml").exists()
    workflow = yaml.safe_load((repo.path / ".github/workflows/harness.yml").read_text())
    assert workflow[True]["push"]["branches"] == ["trunk"]  # YAML reads the key `on` as true
    assert workflow["jobs"]["compare"]["steps"][-1] == {
        "uses": "me/harness/.github/actions/compare@abc",
        "with": {"working-directory": "tok"},
    }


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"main.c": ""}, [], "no Python, Cargo, CMake, npm or Go project"),
        ({"Cargo.toml": "[package]"}, [], "Cargo cannot read Cargo.toml"),
        ({"Cargo.toml": '[package]\nname = "a"', "src/main.rs": ""}, [], "neither a library"),
        ({"package.json": "{"}, [], "not valid JSON"),
        (PYTHON, ["--no-adapter"], "project with benchmarks"),
        (PYTHON | {"bench": ""}, [], "bench is a file"),
        ({"Cargo.toml": "[package"}, [], "Cargo cannot read Cargo.toml"),
        ({"pyproject.toml": "[project"}, [], "not valid TOML"),
        (GO, ["--action", "nowhere"], "does not say where"),
    ],
)
def test_an_error_leaves_no_files(repo, harness, files, options, cause):
    repo.commit(files)
    result = harness("init", *options)
    assert result.status == 2 and cause in result.err
    assert repo.git("status", "--porcelain") == ""


def test_outside_a_repository(harness, tmp_path):
    assert "git init" in harness("init", cwd=tmp_path).err
