"""Files as people save them read as the clean file does, and anything else is refused by name."""

import contextlib
import gzip
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from harness.errors import HarnessError
from harness.readers import read_results, read_text, text
from harness.render.benchstat import render_tables
from harness.render.gobench import render_gobench

SAMPLES = {
    path.name: path.read_text("utf-8") for path in sorted((Path(__file__).parent / "samples").iterdir())
}


def each_line(template):
    return lambda clean: "".join(template.format(line) + "\n" for line in clean.splitlines()).encode()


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
        (SAMPLES["go.jsonl"][:200].encode(), "cut short at line 3"),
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


def test_the_size_limit_counts_unpacked_bytes(tmp_path):
    member = gzip.compress(bytes(2**24))
    (tmp_path / "saved").write_bytes(member * (text.MAX_BYTES // 2**24 + 1))
    with pytest.raises(HarnessError, match="256 MiB"):
        read_results(tmp_path / "saved")


@pytest.mark.parametrize(("written", "name"), [(r"a\ud800", "a?"), (r"\u001b[32ma\nb\u0000", "a b")])
def test_names_in_json_are_made_printable(written, name):
    results = read_text(SAMPLES["hyperfine.json"].replace("pieces encode", written), "log")
    assert results.benchmarks[0].name == name


def test_the_line_limit():
    with pytest.raises(HarnessError, match="5,000,000 lines"):
        read_text("\r" * (text.MAX_LINES + 1), "log")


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
@settings(
    max_examples=1500, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(damaged(), st.booleans())
def test_a_damaged_file_is_compared_or_refused(compare, pair, as_base):
    with contextlib.suppress(HarnessError):
        comparison = compare(*(pair[::-1] if as_base else pair))
        names = [case.name for case in comparison.run.cases]
        assert len(set(names)) == len(names)
        (render_tables(comparison.tables) + render_gobench(comparison)).encode()
        msgspec.json.encode(comparison)
