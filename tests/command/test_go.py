"""The real `go test`. The benchmarks report their own time, which makes the verdicts certain."""

import shutil

import pytest

from harness.own.cores import can_pin

pytestmark = pytest.mark.skipif(not shutil.which("go"), reason="needs Go")

MODULE = {"go.mod": "module example.com/tok\n\ngo 1.21\n"}
COMPILED = """\
[command]
build = "go test -c -o bench.test"
run = "./bench.test -test.run=^$ -test.bench=. -test.benchmem"
"""
DRIVEN = '[command]\nrun = "go test -json -run=^$ -bench=. ./..."\n'
HEADER = """\
package tok

import ("runtime"; "syscall"; "testing"; "time")

var exit = syscall.Exit
var cores = float64(runtime.GOMAXPROCS(0))

func takes(b *testing.B, ns float64) {
    time.Sleep(time.Duration(b.N) * 10 * time.Millisecond)
    b.ReportMetric(ns, "ns/op")
}
"""


def source(**bodies):
    return HEADER + "".join(
        f"func Benchmark{name}(b *testing.B) {{ {body} }}\n" for name, body in bodies.items()
    )


def test_a_compiled_test_program(repo, compare, verdicts):
    def nested(ns):
        names = {"a+b $(x)": ns, "size-1": 100, "size-10": 100}
        return "; ".join(
            f'b.Run("{name}", func(b *testing.B) {{ takes(b, {t}) }})' for name, t in names.items()
        )

    repo.commit(MODULE | {"harness.toml": COMPILED, "a_test.go": source(Encode=nested(100))})
    repo.commit({"a_test.go": source(Encode=nested(110))})
    assert verdicts(compare()) == {
        "Encode/a+b_$(x)": "regressed",
        "Encode/size-1": "unchanged",
        "Encode/size-10": "unchanged",
    }


def test_a_long_set_up_is_followed_by_many_repetitions_of_one_size(repo, compare, verdicts, tmp_path):
    log = tmp_path / "sizes"
    note = f"""f, _ := syscall.Open("{log}", syscall.O_CREAT|syscall.O_WRONLY|syscall.O_APPEND, 0600)
        syscall.Write(f, []byte{{mark}}); syscall.Close(f)"""

    def loaded(ns):
        return f"""time.Sleep(400 * time.Millisecond); mark := byte('|'); {note}
            b.Run("hot", func(b *testing.B) {{
                if b.N == 10000 {{ mark := byte('n'); {note} }}
                time.Sleep(time.Duration(b.N) * 3 * time.Microsecond); b.ReportMetric({ns}, "ns/op") }})"""

    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": source(Encode=loaded(500))})
    repo.commit({"a_test.go": source(Encode=loaded(1000))})
    assert verdicts(compare()) == {"Encode/hot": "regressed"}
    assert sum(len(run) >= 10 for run in log.read_text().split("|")) >= 8


def test_a_crash_takes_down_only_its_own_benchmark(repo, compare, verdicts):
    fine = "takes(b, 100)"
    base = source(A='panic("old")', B=fine, C=fine, D=fine, E=fine)
    head = source(A='panic("old")', B='panic("new")', C='b.Fatal("wrong")', D="takes(b, 200)", F=fine)
    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": base, "sub/a_test.go": source(D=fine)})
    repo.commit({"a_test.go": head})
    result = compare()
    assert verdicts(result) == {
        "A": "broken",
        "B": "failed",
        "C": "failed",
        "D [.]": "regressed",
        "D [sub]": "unchanged",
        "E": "removed",
        "F": "added",
    }
    assert "panic: new" in result.row("B")["detail"]


def test_an_exit_with_status_0_is_a_crash(repo, compare, verdicts):
    fine = "takes(b, 100)"
    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": source(A=fine, B=fine)})
    opts_out = source() + "func TestMain(m *testing.M) {}\n"
    repo.commit({"a_test.go": source(A="exit(0)", B=fine), "sub/a_test.go": opts_out})
    assert verdicts(compare()) == {"A": "failed", "B": "unchanged"}


def test_a_filter_spares_the_other_benchmarks_unless_they_are_needed(repo, compare, verdicts, tmp_path):
    bodies = {
        "Load": "cores = -1; takes(b, 100)",
        "Needy": 'if cores > 0 { panic("not loaded") }; takes(b, 100)',
        "Split": 'b.Run("short", func(b *testing.B) { takes(b, 100) })',
    }
    trace = tmp_path / "trained"
    train = f'syscall.Mkdir("{trace}", 0700); takes(b, 100)'
    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": source(**bodies, Train=train)})
    repo.commit({})
    assert verdicts(compare("--filter", "Split/s*")) == {"Split/short": "unchanged"}
    assert not trace.exists()
    assert verdicts(compare("--filter", "Needy")) == {"Needy": "unchanged"}


@pytest.mark.skipif(not can_pin(), reason="needs two cores that can be pinned")
def test_lost_parallelism_shows(repo, compare):
    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": source(Batch="takes(b, 1000/cores)")})
    repo.commit({"a_test.go": source(Batch="takes(b, 1000)")})
    result = compare()
    assert (result.row("Batch")["verdict"], result.row("Batch", "cpu")["verdict"]) == (
        "regressed",
        "unchanged",
    )


def test_a_script_that_runs_go(repo, compare, verdicts):
    script = {"harness.toml": '[command]\nrun = "sh b.sh"', "b.sh": "go test -bench=. -benchtime=1x"}
    repo.commit(MODULE | script | {"a_test.go": source(A="takes(b, 100)")})
    repo.commit({"a_test.go": source(A="takes(b, 1000)")})
    assert verdicts(compare()) == {"A": "regressed"}


def test_head_does_not_compile(repo, compare):
    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": source(A="takes(b, 1)")})
    repo.commit({"a_test.go": source(A="missing()")})
    result = compare()
    assert result.status == 1 and "undefined: missing" in result.row("(build)")["detail"]


@pytest.mark.parametrize(("base_fails_at", "verdict"), [(9, "broken"), (0, "failed")])
def test_a_fluke_in_heads_first_run_is_tried_on_base(
    repo, compare, verdicts, tmp_path, base_fails_at, verdict
):
    def failing(side, at):
        runs = (
            f'n := 1; for syscall.Mkdir("{tmp_path}/{side}"+time.Duration(n).String(), 0700) != nil {{ n++ }}'
        )
        return source(A=f'{runs}; if n == {at} {{ b.Fatal("fluke") }}; takes(b, 100)', B="takes(b, 100)")

    repo.commit(MODULE | {"harness.toml": DRIVEN, "a_test.go": failing("base", base_fails_at)})
    repo.commit({"a_test.go": failing("head", 1)})
    assert verdicts(compare()) == {"A": verdict, "B": "unchanged"}


def test_tool_names_what_a_script_starts(repo, compare, verdicts):
    config = '[command]\nbuild = "go test -c -o bench.test"\nrun = "sh bench.sh"\n'
    script = './bench.test -test.bench=. "$@"'
    base = source(A="takes(b, 100)", B="takes(b, 100)")
    repo.commit(MODULE | {"harness.toml": f'{config}tool = "go"', "bench.sh": script, "a_test.go": base})
    repo.commit({"a_test.go": source(A='panic("new")', B="takes(b, 200)")})
    assert verdicts(compare()) == {"A": "failed", "B": "regressed"}  # B has to be run without A
