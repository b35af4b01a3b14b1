"""Go modules."""

from collections.abc import Iterator

from harness.init.proposal import Proposal
from harness.init.sources import Place, Sources
from harness.own.tools import GO_BENCHTIME


def proposals(sources: Sources) -> Iterator[Proposal]:
    modules = [file.parent for file in sources.named("go.mod")]
    for folder in modules:
        inner = [other for other in modules if folder in other.parents]
        files = [file for file in sources.named("*.go", folder) if not any(map(file.is_relative_to, inner))]
        tests = (file for file in files if file.name.endswith("_test.go"))
        has_benchmarks = any(sources.holds(file, r"^func Benchmark") for file in tests)
        build = _native_build(sources, folder, files)
        # A module may leave it to its users to say where the library is. Rust's need libm, except on macOS.
        rust = ["-Ltarget/release", "-lm"] * any(sources.named("Cargo.toml", folder))
        yield Proposal(
            kind="go",
            about="a Go module",
            folder=folder,
            command={
                "dir": str(folder),
                "build": build,
                "env": {"CGO_LDFLAGS": " ".join(["-O2 -g -L.", *rust])} if build else {},
                "run": f"go test -vet=off -run='^$' -bench=. -benchmem -benchtime={GO_BENCHTIME} ./...",
                "tool": "go",
            },
            lacking="" if has_benchmarks else "Write a benchmark: no _test.go file has a `func Benchmark`.",
        )


def _native_build(sources: Sources, folder: Place, files: list[Place]) -> str:
    """`go test` compiles everything but a library that cgo links."""
    if not any(sources.holds(file, r"^\s*(//\s*)?#cgo .*LDFLAGS") for file in files):
        return ""
    if sources.holds(folder / "Makefile", r"^build\s*:"):
        return "make build"
    return "cargo build --release" if sources.has(folder / "Cargo.toml") else ""
