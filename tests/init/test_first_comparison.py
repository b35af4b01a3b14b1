"""`harness init`, then `harness compare` with the new files uncommitted. Head does 20 times the work."""

import shutil

import pytest

GO_BENCHMARK = """\
package tok

import "testing"

var sink int

func BenchmarkEncode(b *testing.B) {
    for i := 0; i < b.N*Work*1000; i++ {
        sink = sink*31 + i
    }
}
"""
CARGO = """\
[package]
name = "tok"
version = "0.1.0"
edition = "2021"

[dev-dependencies]
criterion = { version = "0.5", default-features = false }

[[bench]]
name = "tok"
harness = false

[profile.bench]
opt-level = 0 # compiles sooner
"""
LIBRARY = """\
#![cfg_attr(test, feature(test))]
pub fn encode() -> u64 { (0..WORK * 1000).map(std::hint::black_box).sum() }

#[cfg(test)]
mod tests {
    extern crate test;
    #[bench]
    fn built_in(b: &mut test::Bencher) { b.iter(|| ()) }
}
"""
CRITERION = """\
fn all(c: &mut criterion::Criterion) {
    c.bench_function("encode (c++)", |b| b.iter(tok::encode));
    c.bench_function("crash", |b| b.iter(|| assert!(tok::encode() < 1_000_000)));
}
criterion::criterion_group!(benches, all);
criterion::criterion_main!(benches);
"""
PYTEST = """\
import mytok, pytest

@pytest.mark.parametrize("text", ["a or b"])
def test_encode(benchmark, text):
    benchmark(mytok.encode, text)

def test_checked(benchmark):
    assert benchmark(mytok.encode, "") < 1_000_000
"""


@pytest.fixture
def first_comparison(harness):
    def run(*options):
        assert harness("init").status == 0
        return harness("compare", "HEAD~1", "HEAD", "--format", "json", *options)

    return run


@pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
def test_go(repo, first_comparison):
    repo.write({"tok/go.mod": "module tok\n\ngo 1.21\n", "tok/tok_test.go": GO_BENCHMARK})
    for work in (1, 20):
        repo.commit({"tok/tok.go": f"package tok\n\nconst Work = {work}\n"})
    result = first_comparison()
    assert result.status == 1 and result.row("Encode")["ratio"] > 3


@pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
def test_go_with_a_library_whose_place_it_leaves_to_its_users(repo, first_comparison):
    cgo = (
        'package tok\n\n// #cgo LDFLAGS: -lwork\n// int work(void);\nimport "C"\n\nvar Work = int(C.work())\n'
    )
    repo.write({"go.mod": "module tok\n\ngo 1.21\n", "tok_test.go": GO_BENCHMARK, "tok.go": cgo})
    repo.write({"Makefile": "build:\n\tcc -c c/work.c && ar rcs libwork.a work.o\n"})
    for work in (1, 20):
        repo.commit({"c/work.c": f"int work(void) {{ return {work}; }}"})
    result = first_comparison()
    assert result.status == 1 and result.row("Encode")["ratio"] > 3


@pytest.mark.skipif(not shutil.which("cargo"), reason="needs Cargo")
def test_cargo(repo, first_comparison):
    repo.write({"Cargo.toml": CARGO, "benches/tok.rs": CRITERION})
    for work in ("1", "20"):
        repo.commit({"src/lib.rs": LIBRARY.replace("WORK", work)})
    result = first_comparison("--filter", "encode*", "--filter", "crash")
    assert result.status == 1 and result.row("encode (c++)")["ratio"] > 3
    assert result.row("crash")["verdict"] == "failed"


def test_pytest_benchmark(repo, first_comparison):
    repo.write({"tests/test_speed.py": PYTEST})
    for work in (1, 20):
        repo.commit({"mytok.py": f"def encode(text):\n    return sum(range({work} * 1000))\n"})
    result = first_comparison()
    assert result.status == 1 and result.row("tests/test_speed.py::test_encode[a or b]")["ratio"] > 3
    assert result.row("tests/test_speed.py::test_checked")["verdict"] == "failed"


CMAKE = "cmake_minimum_required(VERSION 3.19)\nproject(tok {0})\nadd_library(tok tok.{1})\n"


@pytest.mark.parametrize(
    ("tool", "files"),
    [
        ("git", {"mytok.py": ""}),
        ("cargo", {"Cargo.toml": CARGO.partition("[dev")[0], "src/lib.rs": ""}),
        ("cmake", {"CMakeLists.txt": CMAKE.format("CXX", "cpp"), "tok.cpp": "int tok;"}),
        ("cmake", {"CMakeLists.txt": CMAKE.format("C", "c"), "tok.c": "int tok;"}),
        ("node", {"package.json": '{"main": "tok"}', "tok.js": ""}),
    ],
    ids=["python", "rust", "c++", "c", "javascript"],
)
def test_an_adapter_that_is_not_yet_complete_says_so(repo, harness, first_comparison, tool, files):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    repo.commit(files)
    repo.commit({})
    result = first_comparison("--filter", "gpt2/encode", "--only", "time")
    assert result.status == 2 and "Complete load()" in result.row("gpt2/encode")["detail"]


def test_paths_skip_documentation_and_nothing_else(repo, harness):
    repo.commit({"tok/mytok.py": "", "README.md": ""})
    assert harness("init", cwd=repo.path / "tok").status == 0

    def compare(files):
        repo.commit(files)
        return harness(
            "compare", "HEAD~1", "HEAD", "--filter=gpt2/encode", "--only=output", cwd=repo.path / "tok"
        )

    assert compare({}).status == 2
    assert compare({"README.md": "new", "tok/notes.md": "", "docs/conf.py": ""}).status == 0
    assert compare({"README.md": "newer", "shared/table.bin": ""}).status == 2
    checked = harness("check", cwd=repo.path / "tok")
    assert checked.status != 0 and "Complete load()" in checked.out
