"""Inputs of any size. Each function fills a folder."""

import hashlib
import json
import random
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.history.records import PairedRatio, Point, Record, RecordEntry, save_record
from harness.runs.files import write_whole
from harness.runs.model import MEMORY_METRICS, MEMORY_UNITS, TIME, Case, Outcome, Run, Series, Side, Stretch
from harness.runs.store import encode_run
from harness.workloads.corpora import corpus_lines
from harness.workloads.models import model_path

_UNITS = {metric: MEMORY_UNITS.get(metric, "second") for metric in (TIME, *MEMORY_METRICS)}
_CONFIG = '[engine]\nadapter = "adapter.py"\n'
_ADAPTER = """\
# {remark}
import zlib

class Words:
    def encode(self, text):
        for _ in range({passes}):
            ids = [zlib.crc32(word.encode()) for word in text.split()]
        return ids

def load(path):
    return Words()
"""


def corpus(folder: Path, megabytes: int) -> None:
    text = "\n".join(corpus_lines("big")).encode()
    size = megabytes * 10**6
    (folder / "text.txt").write_bytes((text * (size // len(text) + 1))[:size])


def model(folder: Path, thousands: int) -> None:
    """BERT, with invented words up to so many entries."""
    document = json.loads(model_path("bert").read_bytes())
    vocab = document["model"]["vocab"]
    vocab.update((f"invented{id_}", id_) for id_ in range(len(vocab), 1000 * thousands))
    (folder / "tokenizer.json").write_text(json.dumps(document))


def suite(folder: Path, cases: int) -> None:
    lines = [
        f'c{n} = {{ operation = "encode", model = "gpt2", sample = {20_000 + n} }}' for n in range(cases)
    ]
    (folder / "own.toml").write_text("\n".join(["[cases]", *lines]))
    _repository(folder, [_engine(folder, 1)])


def files(folder: Path, count: int) -> None:
    """Two commits of a tree with so many files."""
    filler = {f"src/{n // 100}/module_{n}.py": f"value = {n}\n" * 100 for n in range(count)}
    _repository(folder, [filler | _engine(folder, 1), {"NEWS": "A change."}])


def new_project(folder: Path, count: int) -> None:
    files(folder, count)
    (folder / "harness.toml").unlink()


def commits(folder: Path, count: int) -> None:
    """The engine becomes twice as slow a third of the way along. The first commit is tagged `first`."""
    _repository(folder, (_engine(folder, 1 + (n > count // 3), n) for n in range(count)))
    subprocess.run(["git", "tag", "first", f"HEAD~{count - 1}"], cwd=folder, check=True)


def run(folder: Path, cases: int) -> None:
    """Twelve rounds of each, and every tenth case is 6% slower."""
    rng = random.Random(0)

    def case(number: int) -> Case:
        slowdown = 1.0 if number % 10 else 1.06
        series = [
            Series(
                metric=metric,
                unit=unit,
                values=[[mean * rng.gauss(1, 0.005) for _ in range(12)] for mean in (1, slowdown)],
                threshold=0.02 if metric == TIME else 0.1,
            )
            for metric, unit in _UNITS.items()
        ]
        stretches = [Stretch(start=n, stop=n + 1, excerpt="a line", seconds=[1, slowdown]) for n in range(32)]
        return Case(name=f"suite/case-{number}", outcomes=[Outcome()] * 2, series=series, stretches=stretches)

    sides = [Side(label=label, kind="revision") for label in ("base", "head")]
    encoded = encode_run(Run(paired=True, sides=sides, cases=list(map(case, range(cases)))))
    write_whole({folder / name: content for name, content in encoded.items()})


def go_results(folder: Path, thousands: int) -> None:
    """Two files of so many lines, with ten samples of three metrics for each benchmark."""
    rng = random.Random(0)
    for name in ("old.txt", "new.txt"):
        lines = [
            f"BenchmarkCase{n // 10}-2 1000 {rng.gauss(1000, 10):.1f} ns/op 64 B/op 2 allocs/op\n"
            for n in range(1000 * thousands)
        ]
        (folder / name).write_text("".join(lines))


def history(folder: Path, count: int) -> None:
    for record in records(count, 50):
        save_record(record, folder / "results")


def records(count: int, cases: int) -> Iterator[Record]:
    """Every case has one step of 6%, at commit 100 + 30 × its number."""
    rng = random.Random(0)

    def point(number: int) -> Point:
        return Point(hashlib.sha1(b"%d" % number).hexdigest(), depth=number, subject=f"Commit {number}")

    def change(stepped: bool) -> PairedRatio:
        ratio = round((1.06 if stepped else 1) * rng.gauss(1, 0.005), 4)
        low, high = round(ratio * 0.985, 4), round(ratio * 1.015, 4)
        return PairedRatio("regressed" if stepped else "unchanged", ratio, low, high)

    for number in range(1, count + 1):
        entries = [
            RecordEntry(
                name=f"suite/case-{case:02}",
                workload=str(case),
                metric=metric,
                unit=unit,
                threshold=0.02,
                value=round(rng.uniform(1, 2), 3),
                parent=change(metric == TIME and number == 100 + 30 * case),
                anchor=change(metric == TIME and number >= 100 + 30 * case),
            )
            for case in range(cases)
            for metric, unit in _UNITS.items()
        ]
        yield Record(point=point(number), parent=point(number - 1), anchor=point(0), plan="", entries=entries)


def _engine(folder: Path, passes: int, number: int = 0) -> dict[str, str]:
    """The folder's name is in it, so that no earlier build is found in the cache."""
    adapter = _ADAPTER.format(remark=f"{folder.name} {number}", passes=passes)
    return {"harness.toml": _CONFIG, "adapter.py": adapter}


def _repository(folder: Path, changes: Iterable[dict[str, str]]) -> None:
    stream = []
    for changed in changes:
        stream.append("commit refs/heads/main\ncommitter bench <bench@example.com> 0 +0000\ndata 1\nx\n")
        stream += [f"M 644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in changed.items()]
    for command, given in (
        ("init -qb main", ""),
        ("fast-import --quiet", "".join(stream)),
        ("checkout -qf", ""),
    ):
        subprocess.run(["git", *command.split()], cwd=folder, input=given, text=True, check=True)
