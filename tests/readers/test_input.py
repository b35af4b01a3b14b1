"""Files as people save them read as the clean file does, and anything else is refused by name."""

import contextlib
import gzip
import io
import json
import re
import resource
import sys
import zipfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from result_files import compare_files

from harness.errors import HarnessError
from harness.readers import limits, read_results, read_text
from harness.render.benchstat import render_tables
from harness.render.gobench import render_gobench

SAMPLES = {
    path.name: path.read_text("utf-8") for path in sorted((Path(__file__).parent / "samples").iterdir())
}


def each_line(template):
    return lambda clean: "".join(template.format(line) + "\n" for line in clean.splitlines()).encode()


def zipped(clean):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results.txt", clean)
    return data.getvalue()


SAVED_AS = {
    "bom": lambda clean: clean.encode("utf-8-sig"),
    "powershell": lambda clean: clean.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda clean: clean.encode("cp1252"),
    "gzip": lambda clean: gzip.compress(clean.encode()),
    "no-last-newline": lambda clean: clean.rstrip().encode(),
    "colour": each_line("\x1b[1;32m{}\x1b[0m"),
    "github": each_line("2026-03-01T10:20:30.1234567Z {}"),
    "gh-run-view": each_line("bench\tRun the benchmarks\t2026-03-01T10:20:30.1234567Z {}"),
    "gitlab": each_line("2026-03-01T10:20:30.123456Z 01O {}"),
    "jenkins": each_line("[10:20:30] {}"),
    "quoted": each_line("> {}"),
    "ctest": lambda clean: b"    Start 12: bench\n\n" + each_line("12: {}")("Test command: /b\n" + clean),
    "indented": each_line("    {}"),
    "prose": lambda clean: (
        f"Benchmarks got slow, 2 times over:\n```\n{clean}```\nBenchmarking is hard. Ideas?".encode()
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_reads_as_the_clean_file(tmp_path, name, way):
    (tmp_path / "saved").write_bytes(SAVED_AS[way](SAMPLES[name]))
    assert read_results(tmp_path / "saved") == read_text(SAMPLES[name], name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Nothing was measured.\n", "holds no benchmark result"),
        (bytes(range(256)), "holds no benchmark result"),
        (gzip.compress(b"BenchmarkA 1 2 ns/op\n")[:-6], "damaged gzip"),
        (b"BenchmarkA 1 2 ns/op\nBenchmarkA 1 2,5 ns/op\n", "line 2"),
        (b"BenchmarkA 1 NaN ns/op\n", "not a finite number"),
        (b"test a ... bench: 1.234,5 ns/iter (+/- 3)\n", "VALUE UNIT"),
        (b"a time: [1,5 ns 2,5 ns 3,5 ns]\n", "LOW ESTIMATE HIGH"),
        (SAMPLES["gbench.json"][:200].encode(), "cut short or damaged at line 4"),
        (SAMPLES["gbench.json"].replace('"us"', '"weeks"').encode(), "time_unit"),
        (SAMPLES["gbench.json"].replace("2600", "null").encode(), "is null"),
        (SAMPLES["go.jsonl"][:200].encode(), "cut short or damaged at line 3"),
        (SAMPLES["go.jsonl"].replace('ns/op\\n"}', "").encode(), "cut short or damaged at line 5"),
        (b'{"results": [{"command": "a"}]}', "neither times nor a mean"),
        (b'[\n  {\n    "Action": "output",\n    "Output": "PASS"\n  }\n]', "not one a line"),
        (zipped(SAMPLES["go.txt"]), "only gzip is unpacked"),
        (SAMPLES["pyperf.json"].replace("1.0", "9.0").encode(), "version"),
        (b'{"benchmarks": ' + b"[" * 200_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    (tmp_path / "saved").write_bytes(content)
    with pytest.raises(HarnessError, match=f"saved.*{cause}"):
        read_results(tmp_path / "saved")


def test_a_missing_file_and_a_folder_without_results_are_refused(tmp_path):
    with pytest.raises(HarnessError, match="No such file"):
        read_results(tmp_path / "missing")
    with pytest.raises(HarnessError, match=r"benchmark\.json"):
        read_results(tmp_path)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


# Each piece is repeated to a length in MiB that would break the cap if all of it were taken apart.
@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
@pytest.mark.parametrize(
    ("start", "piece", "mebibytes", "cause"),
    [
        (b"", b"a", 8192, "more than 256 MiB"),
        (b"BenchmarkA 1 2 ns/op", b"ab\r", 64, "more than 5,000,000 lines"),
        (b'{"results": [', b"[],", 32, "more than 10,000,000 JSON values"),
        (b'{"results": ', b"[", 8, "nested"),
        (b"BenchmarkA 1 2 ns/op", b" 10 ns/op", 64, "2,000 words"),
    ],
    ids=["bytes", "lines", "values", "depth", "one line"],
)
def test_a_huge_file_is_refused_under_a_cap(harness, tmp_path, start, piece, mebibytes, cause):
    path = tmp_path / "saved.gz"
    path.write_bytes(gzip.compress(start) + gzip.compress(piece * (2**20 // len(piece))) * mebibytes)
    result = harness("compare", path, path, preexec_fn=capped)
    assert result.status == 2 and cause in result.err


def test_go_events_cannot_carry_more_lines_than_a_file():
    with pytest.raises(HarnessError, match="5,000,000 lines"):
        read_text(json.dumps({"Action": "output", "Output": "\n" * (limits.MAX_LINES + 1)}), "log")


def test_a_print_before_a_go_name_does_not_hide_the_result():
    noisy = SAMPLES["go.txt"].replace("BenchmarkDecode", "loading... BenchmarkDecode")
    quoted = "".join(f"{mark} BenchmarkOld-4 \t 9\t 1 ns/op\n" for mark in ("#", "-", "    a_test.go:9:"))
    assert read_text(quoted + noisy, "log") == read_text(SAMPLES["go.txt"], "log")


@pytest.mark.parametrize(("written", "name"), [(r"a\ud800", "a?"), (r"\u001b[32ma\nb\u0000", "a b")])
def test_names_in_json_are_made_printable(written, name):
    results = read_text(SAMPLES["hyperfine.json"].replace("pieces encode", written), "log")
    assert results.benchmarks[0].name == name


FUZZ = settings(
    max_examples=1500, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
PIECES = {name: re.findall(r"[\w.]+|\W", sample) for name, sample in SAMPLES.items()}
ODD = [
    "",
    "0",
    "-1",
    "1e400",
    "1e90",
    "1e-320",
    "NaN",
    "null",
    "[]",
    "{}",
    '""',
    "\n",
    " ",
    "²",
    "9" * 400,
    "\\ud800",
]
ODD += ["--- FAIL: Benchmark", "\npanic: ", "\nFAIL\n", "\nUnit ns/op assume=exact\n", "\nkey: value\n"]
ODD += ["\nKilled\n", "\ngoos: a\n", "\nBenchmarking a\n", "\nRunning x/deps/a-1\n", "\ntest a ... "]


@st.composite
def damaged(draw):
    name = draw(st.sampled_from(list(SAMPLES)))
    pieces = list(PIECES[name])
    places = [at for at, piece in enumerate(pieces) if piece != " "]
    numbers = [at for at in places if pieces[at][0].isdigit()]
    for at in draw(st.lists(st.sampled_from(numbers) | st.sampled_from(places), min_size=1, max_size=4)):
        pieces[at] = draw(st.sampled_from(ODD) | st.sampled_from(PIECES[name]) | st.text(max_size=3))
    end = draw(st.none() | st.integers(0, len(SAMPLES[name])))
    return SAMPLES[name], "".join(pieces)[:end]


@pytest.mark.filterwarnings("error")
@FUZZ
@given(damaged(), st.booleans())
def test_a_damaged_file_is_compared_or_refused(compare, pair, as_base):
    with contextlib.suppress(HarnessError):
        comparison = compare(*(pair[::-1] if as_base else pair))
        names = [case.name for case in comparison.run.cases]
        assert len(set(names)) == len(names)
        (render_tables(comparison.tables) + render_gobench(comparison)).encode()
        msgspec.json.encode(comparison)


CRITERION_FILES = {
    "benchmark.json": '{"full_id": "encode", "throughput": {"Bytes": 64}}',
    "sample.json": '{"iters": [1.0, 2.0, 3.0], "times": [100.0, 210.0, 290.0]}',
}


@pytest.mark.filterwarnings("error")
@settings(FUZZ, max_examples=FUZZ.max_examples // 10)
@given(st.sampled_from(list(CRITERION_FILES)), st.data())
def test_a_damaged_criterion_folder_is_compared_or_refused(tmp_path, name, data):
    pieces = re.findall(r"[\w.]+|\W", CRITERION_FILES[name])
    for at in data.draw(st.lists(st.integers(0, len(pieces) - 1), max_size=3)):
        pieces[at] = data.draw(st.sampled_from(ODD + pieces))
    for file, content in (CRITERION_FILES | {name: "".join(pieces)}).items():
        (tmp_path / file).write_text(content, "utf-8")
    with contextlib.suppress(HarnessError):
        render_tables(compare_files(*[tmp_path] * 2).tables).encode()
