"""A run on disk: manifest.json, and each side's samples in a file that pyperf opens."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct, structs

from harness.errors import HarnessError
from harness.runs.cleaning import cleaned
from harness.runs.files import (
    canonical,
    check_figures,
    check_format,
    checksum,
    damage_refused,
    read_file,
    verify,
    write_whole,
)
from harness.runs.model import FORMAT, TIME, TIMING_METRICS, Case, Run, Series
from harness.system import cache

MANIFEST = "manifest.json"
_UNFINISHED = ".unfinished"
_PYPERF_UNITS = {"second": "second", "byte": "byte"}
_Sha256 = Annotated[str, msgspec.Meta(min_length=64)]


# Not through pyperf, which searches the whole suite for each name that it adds: 2.5 s for 2,650 series.
class _PyperfRun(Struct):
    values: list[float]


class _Benchmark(Struct):
    metadata: dict[str, str]
    runs: list[_PyperfRun]


class _PyperfFile(Struct):
    benchmarks: list[_Benchmark]
    version: str = "1.0"


class _Manifest(Struct):
    format: int
    samples: dict[str, _Sha256]  # of each side's file
    checksum: _Sha256  # of `run`
    run: msgspec.Raw


def sample_files(sides: int) -> list[str]:
    names = ["base", "head"] if sides == 2 else [f"side-{number + 1}" for number in range(sides)]
    return [f"{name}.pyperf.json" for name in names]


def _benchmark_name(case: Case, series: Series) -> str:
    # pyperf strips names and refuses line breaks in them.
    name = case.name.encode("unicode_escape").decode() if "\n" in case.name else case.name
    return (name if series.metric == TIME else f"{name} [{series.metric}]").strip()


def encode_run(run: Run) -> dict[str, bytes]:
    """The files of a run, with the manifest last."""
    files: list[dict[str, _Benchmark]] = [{} for _ in run.sides]
    cases = []
    for case in run.cases:
        kept = []
        for series in case.series:
            name = _benchmark_name(case, series)
            # pyperf holds only positive values, so any others stay in the manifest.
            if all(values and min(values) > 0 for values in series.values) and name not in files[0]:
                metadata = {"name": name, "unit": _PYPERF_UNITS.get(series.unit, "integer")}
                for file, values in zip(files, series.values, strict=True):
                    file[name] = _Benchmark(metadata, [_PyperfRun([value]) for value in values])
                series = structs.replace(series, values=[])
            kept.append(series)
        cases.append(structs.replace(case, series=kept))
    contents = {
        name: canonical(_PyperfFile(list(file.values())))
        for name, file in zip(sample_files(len(files)), files, strict=True)
        if file
    }
    bare = canonical(structs.replace(run, cases=cases))
    hashes = {name: checksum(content) for name, content in contents.items()}
    manifest = _Manifest(FORMAT, hashes, checksum(bare), msgspec.Raw(bare))
    return contents | {MANIFEST: msgspec.json.encode(manifest)}


def keep_run(run: Run, also: Path | None = None) -> Path:
    """Store a run in the cache, under a name of its own, and in the user's folder."""
    return _keep(encode_run(cleaned(run)), run.created, also)


def _keep(files: dict[str, bytes], created: str, also: Path | None = None) -> Path:
    stamp = "".join(filter(str.isdigit, created))[:14]
    folder = cache.root() / "runs" / f"{stamp}-{checksum(files[MANIFEST])[:8]}".lstrip("-")
    for place in filter(None, (folder, also)):
        with _changing(place):
            write_whole({place / name: content for name, content in files.items()})
    return also or folder


@contextmanager
def _changing(folder: Path) -> Iterator[None]:
    """Marks the folder, so that samples which a kill leaves without a manifest are known to be ours."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _UNFINISHED).touch()
    yield
    (folder / _UNFINISHED).unlink()


def is_run_file(path: Path) -> bool:
    return path.name in (MANIFEST, *sample_files(2)) or path.match("side-*.pyperf.json")


def make_room(folder: Path) -> None:
    """Before a run is measured for `folder`: check that saving it there will work and lose nothing."""
    names = [path.name for path in folder.glob("*.json") if is_run_file(path)]
    if (folder / MANIFEST).exists():
        try:
            earlier = load_run(folder)
        except HarnessError:
            raise HarnessError(
                f"{folder / MANIFEST} exists and is not an intact run. Give --out another folder."
            ) from None
        # Left in place, it would pass for the result of a command that fails.
        stale = [MANIFEST, *msgspec.json.decode(read_file(folder / MANIFEST), type=_Manifest).samples]
        stale = [name for name in stale if name in names]
        _keep({name: read_file(folder / name) for name in reversed(stale)}, earlier.created)
    else:
        stale = names if (folder / _UNFINISHED).exists() else []
    for name in names:
        if name not in stale:
            raise HarnessError(f"{folder / name} would be overwritten. Give --out another folder.")
    with _changing(folder):
        for name in stale:
            (folder / name).unlink(missing_ok=True)


def load_run(folder: Path) -> Run:
    if not (folder / MANIFEST).is_file():
        raise HarnessError(f"{folder} holds no {MANIFEST}. Give a folder that `harness compare --out` wrote.")
    with damage_refused(f"The run in {folder}", "Restore it from a copy, or measure again."):
        return _decode(folder)


def _decode(folder: Path) -> Run:
    content = read_file(folder / MANIFEST)
    check_format(content, FORMAT, f"The run in {folder}")
    manifest = msgspec.json.decode(content, type=_Manifest)
    verify(bytes(manifest.run), manifest.checksum, MANIFEST)
    run = msgspec.json.decode(manifest.run, type=Run)
    files = []
    for name in sample_files(len(run.sides)) if manifest.samples else ():
        samples = read_file(folder / name)
        verify(samples, manifest.samples[name], name)
        benchmarks = msgspec.json.decode(samples, type=_PyperfFile).benchmarks
        files.append({benchmark.metadata["name"]: benchmark.runs for benchmark in benchmarks})
    for case in run.cases:
        for series in case.series:
            if not series.values:
                name = _benchmark_name(case, series)
                series.values = [
                    [value for sample in file[name] for value in sample.values] for file in files
                ]
        _check_shape(case, run)
    if not run.sides:
        raise ValueError("it has no sides")
    return run


def _check_shape(case: Case, run: Run) -> None:
    per_side: list[Sized] = [case.outcomes, *(series.values for series in case.series)]
    per_side += [stretch.seconds for stretch in case.stretches]
    per_side += [case.checks] if run.leaderboard else []
    if any(len(entries) != len(run.sides) for entries in per_side):
        raise ValueError(f"{case.name!r} does not have one entry for each side")
    if run.paired and len(run.sides) == 2 and any(len(set(map(len, s.values))) > 1 for s in case.series):
        raise ValueError(f"the rounds of {case.name!r} are not in pairs")
    if run.paired or run.leaderboard:
        check_figures((value for s in case.series for side in s.values for value in side), case.name)
        check_figures([case.work, case.tokens, *(x for s in case.stretches for x in s.seconds)], case.name)
    if run.leaderboard and case.metric == TIME and not _has_times(case):
        raise ValueError(f"{case.name!r} lacks the times of an engine that ran")


def _has_times(case: Case) -> bool:
    timings = [series for series in case.series if series.metric in TIMING_METRICS]
    timed = [series.values for series in timings if series.metric == TIME]
    return all(
        len(timed) == 1 and timed[0][side] and all(value > 0 for s in timings for value in s.values[side])
        for side, outcome in enumerate(case.outcomes)
        if outcome.state == "ok"
    )
