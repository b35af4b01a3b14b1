"""`gpt2/encode` with the same plant, as tango and benchstat judge it."""

import csv
import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.verdicts.calibration import calibrated, cost_from, engine_size
from benchmarks.verdicts.plants import TOKENIZERS, Plant, engine_files
from benchmarks.verdicts.programs import install, run, run_on
from benchmarks.verdicts.repositories import PROJECTS, read_files, write_files
from harness.runs.model import THRESHOLD

_PLANT = Plant()


def _sizes(planted: float) -> dict[str, float]:
    return {"base": 0.0, "same": 0.0, "slower": planted}


class Tango:
    """Each side is a copy of one program, so they do not even differ in layout."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "tango"
        files = read_files(PROJECTS / "tango")
        write_files(self._folder, files)
        built = run("cargo", "bench", "--no-run", "--message-format=json", cwd=self._folder)
        (self._program,) = filter(None, (json.loads(line).get("executable") for line in built.splitlines()))
        self.size = calibrated(folder, "tango", files, self.cost, _PLANT.cost)
        for side, size in _sizes(self.size).items():
            shutil.copy(self._program, self._folder / side)
            (self._folder / f"{side}.size").write_text(str(size))

    def cost(self, size: float, seconds: float) -> float:
        return cost_from(
            run_on(_PLANT.case, self._program, "cost", str(size), str(seconds), cwd=self._folder)
        )

    def compare(self, head: str, tuned: bool) -> dict[str, Any]:
        tuning = ["--filter=cpu", "--time=3", f"--noise-threshold={100 * THRESHOLD}", "--filter-outliers"]
        command = [f"./{head}", "--color=never", "compare", "base", *(tuning if tuned else ["--filter=wall"])]
        printed = run_on(_PLANT.case, *command, cwd=self._folder, allowed=(0, 1))
        # A star marks a significant change.
        ((percent, star),) = re.findall(r"([-+][\d.]+)%(\*?)", printed)
        return {"flagged": bool(star), "ratio": 1 + float(percent) / 100}


class Benchstat:
    """Tuned: 30 runs of 0.3 s a side in the order ABBA, by CPU time, with a gate at the threshold."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "benchstat"
        for side, size in _sizes(engine_size(folder, "gpt2-encode")).items():
            write_files(self._folder / side, engine_files() | _PLANT.settings(size))
            install(self._folder / side / "venv", TOKENIZERS)
        if not (self._folder / "benchstat").exists():
            package = "golang.org/x/perf/cmd/benchstat@latest"
            run("go", "install", package, cwd=self._folder, GOBIN=str(self._folder))

    def compare(self, head: str) -> dict[str, Any]:
        printed = {"base": "", head: ""}
        for side in ["base", head, head, "base"] * 15:
            printed[side] += run_on(
                _PLANT.case, "venv/bin/python", "go_result.py", "0.3", cwd=self._folder / side
            )
        with tempfile.TemporaryDirectory() as output:
            write_files(Path(output), printed)
            table = run(self._folder / "benchstat", "-format=csv", *printed, cwd=Path(output))
        row = next(row for row in csv.reader(table.splitlines()) if row and row[0] == "Encode")
        ratio = float(row[3]) / float(row[1])
        return {"flagged": row[5] != "~" and abs(ratio - 1) >= THRESHOLD, "ratio": ratio}
