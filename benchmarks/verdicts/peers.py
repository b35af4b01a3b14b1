"""The same comparison by pyperf, pytest-benchmark, asv and benchstat."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyperf

from benchmarks.verdicts.scenarios import SCENARIOS, TOKENIZERS, Scenario, plant
from harness.environments.toolchain import find_interpreter, uv
from harness.flows.request import Request
from harness.settings.config import find_project

SIDES = ("base", "head")
Finding = tuple[bool, float]  # flagged, and the estimated ratio

_ASV_BENCHMARK = """
import sys
sys.path.insert(0, sys.prefix)

def setup():
    global work
    import peer_work
    work = peer_work.one_pass()

def time_encode():
    work()
"""


class Peers:
    """Each side has an install of its own. `tuned` chooses the settings that come nearest to our accuracy."""

    def __init__(self, folder: Path, repository: Path) -> None:
        self.folder = folder
        (workload,) = Request(project=find_project(), filters=("gpt2/encode",)).workloads()
        self.env = os.environ | {"PEER_MODEL": str(workload.model), "PEER_ITEMS": str(workload.items)}
        self.env["TOKENIZERS_PARALLELISM"] = "false"
        if (folder / "ready").exists():
            return
        for side in SIDES:
            uv("venv", "--clear", "--python", find_interpreter("").path, folder / side)
            tools = [TOKENIZERS, "pyperf", "pytest-benchmark", "asv", "virtualenv"]
            uv("pip", "install", "--python", folder / side, "--link-mode=copy", "--compile-bytecode", *tools)
        self.env["GOBIN"] = str(folder)
        self._run(["go", "install", "golang.org/x/perf/cmd/benchstat@latest"], folder)
        self._set_up_asv(repository)
        (folder / "ready").touch()

    def _run(self, command: list[str | Path], cwd: Path, allowed: tuple[int, ...] = (0,)) -> tuple[int, str]:
        done = subprocess.run(command, cwd=cwd, env=self.env, capture_output=True, text=True)
        if done.returncode not in allowed:
            raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
        return done.returncode, done.stdout

    def _python(self, side: str, *arguments: str | Path, allowed: tuple[int, ...] = (0,)) -> tuple[int, str]:
        return self._run(
            [self.folder / side / "bin" / "python", *arguments], self.folder / f"{side}-work", allowed
        )

    def compare(self, tool: str, scenario: str, tuned: bool) -> Finding:
        plant(self.folder / "base-work", Scenario("native", 0))
        plant(self.folder / "head-work", SCENARIOS[scenario])
        tools: dict[str, Callable[[Path, bool], Finding]] = {
            "pyperf": self._pyperf,
            "pytest-benchmark": self._pytest_benchmark,
            "benchstat": self._benchstat,
            "asv": lambda _, tuned: self._asv(scenario, tuned),
        }
        with tempfile.TemporaryDirectory() as output:
            return tools[tool](Path(output), tuned)

    def _pyperf(self, output: Path, tuned: bool) -> Finding:
        files = [output / f"{side}.json" for side in SIDES]
        inherited = "--inherit-environ=PEER_MODEL,PEER_ITEMS,TOKENIZERS_PARALLELISM"
        for side, file in zip(SIDES, files, strict=True):
            self._python(side, "peer_work.py", inherited, "-o", file, *["--rigorous"] * tuned)
        _, verdict = self._python("base", "-m", "pyperf", "compare_to", *files, *["--min-speed=2"] * tuned)
        base, head = (pyperf.Benchmark.load(str(file)).mean() for file in files)
        return "slower" in verdict or "faster" in verdict, head / base

    def _pytest_benchmark(self, output: Path, tuned: bool) -> Finding:
        statistic = "min" if tuned else "mean"
        common = ["-m", "pytest", "peer_work.py", f"--benchmark-storage={output}", "--benchmark-autosave"]
        common += ["--benchmark-max-time=10", "--benchmark-timer=time.process_time"] * tuned
        self._python("base", *common)
        gate = ["--benchmark-compare", f"--benchmark-compare-fail={statistic}:2%"]
        status, _ = self._python("head", *common, *gate, allowed=(0, 1))
        saved = [json.loads(file.read_text()) for file in sorted(output.rglob("*.json"))]
        base, head = (run["benchmarks"][0]["stats"][statistic] for run in saved)
        return status == 1, head / base

    def _benchstat(self, output: Path, tuned: bool) -> Finding:
        order = [*SIDES, *reversed(SIDES)] * 15 if tuned else [side for side in SIDES for _ in range(10)]
        timing = ["0.3", "process_time"] if tuned else ["1", "perf_counter"]
        for side in order:
            with (output / side).open("a") as file:
                file.write(self._python(side, "peer_work.py", "go", *timing)[1])
        _, table = self._run([self.folder / "benchstat", "-format=csv", *SIDES], output)
        row = next(row for row in csv.reader(table.splitlines()) if row and row[0] == "Encode")
        ratio = float(row[3]) / float(row[1])
        return row[5] != "~" and (not tuned or abs(ratio - 1) >= 0.02), ratio

    def _set_up_asv(self, repository: Path) -> None:
        project = self.folder / "asv"
        (project / "benchmarks").mkdir(parents=True, exist_ok=True)
        (project / "benchmarks" / "__init__.py").write_text(_ASV_BENCHMARK)
        files = " ".join(f"{{build_dir}}/{name}" for name in ("planted.py", "peer_work.py", "plant.json"))
        config = {
            "version": 1,
            "project": "subject",
            "repo": str(repository),
            "branches": ["HEAD"],
            "environment_type": "virtualenv",
            "matrix": {"req": dict([TOKENIZERS.split("==")])},
            "build_command": [],
            "uninstall_command": [],
            "install_command": [f"{shutil.which('cp')} {files} {{env_dir}}"],
        }
        (project / "asv.conf.json").write_text(json.dumps(config))
        self._run_asv("machine", "--yes")
        self._run_asv("run", "--quick", "native-base^!")

    def _run_asv(self, *arguments: str) -> str:
        command: list[str | Path] = [
            "env",
            f"HOME={self.folder}",
            self.folder / "base" / "bin" / "asv",
            *arguments,
        ]
        return self._run(command, self.folder / "asv", allowed=(0, 1))[1]

    def _asv(self, scenario: str, tuned: bool) -> Finding:
        results = self.folder / "asv" / "results"
        for file in results.glob("*/*-virtualenv*.json"):
            file.unlink()
        options = ["--factor=1.02", "--interleave-rounds", "-a", "rounds=6", "-a", "repeat=10"] * tuned
        verdict = self._run_asv("continuous", *options, "native-base", scenario)
        found = [json.loads(file.read_text()) for file in results.glob("*/*-virtualenv*.json")]
        repository = json.loads((self.folder / "asv" / "asv.conf.json").read_text())["repo"]
        base_commit = self._run(["git", "rev-parse", "native-base"], Path(repository))[1].strip()
        found.sort(key=lambda run: run["commit_hash"] != base_commit)
        base, head = (run["results"]["time_encode"][0][0] for run in found)
        return "BENCHMARKS HAVE CHANGED SIGNIFICANTLY" in verdict, head / base
