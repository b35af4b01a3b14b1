"""Check that the harness adds nothing to a leaderboard's figures.

    python benchmarks/plain_loop.py [ENGINE]...

Each engine's figure from `harness run` is set against a plain loop over the same calls and text, timed by
the wall clock in processes that know nothing of the harness. The exit status is 1 if one is over 5% away.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from harness.environments.environment import Environment
from harness.leaderboard.entrants import ALL, build_entrant, plan_entrants
from harness.pipeline.request import Request
from harness.settings.config import Recipe, find_project
from harness.workloads.workload import Workload

# The first case that an engine supports stands for ordinary text.
CASES = ("gpt2/encode", "albert/encode", "mixed/short-call")
NATIVE_CASES = ("gpt2/decode",)  # its calls are short, so any cost of reaching the library would show
TOLERANCE = 0.05
PROCESSES = 5  # before the harness's run, and as many after it, so that drift cancels
ONE_THREAD = {
    "HARNESS_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "GOMAXPROCS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}

CONVERT = """
import adapter, sys
try:
    print(adapter.convert(*sys.argv[1:]) if hasattr(adapter, "convert") else sys.argv[1])
except NotImplementedError:
    print()
"""

LOOP = """
import adapter, json, sys, time

def main(model, items):
    encode, texts = adapter.load(model).encode, json.load(open(items))
    texts *= max(1, 1000 // len(texts))
    for text in texts:
        encode(text)
    calls, started = 0, time.perf_counter()
    while time.perf_counter() - started < 0.1:
        for text in texts:
            encode(text)
        calls += len(texts)
    print((time.perf_counter() - started) / calls)

main(*sys.argv[1:3])
"""


def last_line(command: list[str | Path], environment: Environment, variables: dict[str, str]) -> str:
    env = environment.variables() | ONE_THREAD | variables
    done = subprocess.run(command, env=env, cwd=environment.directory, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{environment.side.label}: {done.stderr}")
    return done.stdout.removesuffix("\n").rpartition("\n")[2]


class PlainLoop:
    """One engine on one case. `model` is empty if the engine does not support it."""

    def __init__(self, environment: Environment, workload: Workload, scratch: Path) -> None:
        self._environment = environment
        self._arguments = [str(workload.items), workload.definition.operation]
        recipe = environment.plan.recipe
        assert isinstance(recipe, Recipe)
        self._command: list[str | Path]
        if recipe.worker:
            program = scratch / environment.side.engine
            self._variables = {"CGO_LDFLAGS": f"-L{environment.directory}/target/release"}
            if not program.exists():
                self._call(["go", "build", "-o", program, Path(__file__).resolve().with_suffix(".go")])
            self._command, self.model = [program], str(workload.model)
        elif recipe.language:
            self._variables = {}
            self._command, self.model = [self._rust_program(recipe, scratch)], str(workload.model)
        else:
            folders = [environment.path(recipe.adapter).parent, *map(environment.path, recipe.imports)]
            self._variables = {"PYTHONPATH": ":".join(map(str, folders))}
            python = environment.venv / "bin" / "python"
            self._command = [python, "-c", LOOP]
            self.model = self._call(
                [python, "-c", CONVERT, str(workload.model), tempfile.mkdtemp(dir=scratch)]
            )

    def _rust_program(self, recipe: Recipe, scratch: Path) -> Path:
        """A program that depends on the same release of the crate, with the same profile."""
        crate = scratch / f"crate-{recipe.version}"
        (crate / "src").mkdir(parents=True, exist_ok=True)
        shutil.copy2(Path(__file__).with_suffix(".rs"), crate / "src" / "main.rs")
        manifest = self._environment.path("Cargo.toml").read_text().partition("[[example]]")[0]
        (crate / "Cargo.toml").write_text(f"{manifest}[profile.release]\ndebug = 1\n")
        target = Path(os.environ.get("CARGO_TARGET_DIR", crate / "target")).resolve()
        self._call(
            ["cargo", "build", "--release", f"--manifest-path={crate}/Cargo.toml", f"--target-dir={target}"]
        )
        return target / "release" / "tokenizers-engine"

    def _call(self, command: list[str | Path]) -> str:
        return last_line(command, self._environment, self._variables)

    def seconds(self) -> float:
        return float(self._call([*self._command, self.model, *self._arguments]))


def plain_loops(engines: list[str], scratch: Path) -> dict[tuple[str, str], PlainLoop]:
    project = find_project()
    workloads = {w.name: w for w in Request(project=project, filters=CASES + NATIVE_CASES).workloads()}
    loops = {}
    for plan in plan_entrants(engines, project):
        entrant = build_entrant(plan, "", named=True)
        if entrant.environment is None:
            sys.exit(entrant.outcome.detail)
        for case in CASES + (NATIVE_CASES if plan.recipe.language else ()):
            if case != CASES[1] or (plan.side.label, CASES[0]) not in loops:
                loop = PlainLoop(entrant.environment, workloads[case], scratch)
                if loop.model:
                    loops[plan.side.label, case] = loop
    return loops


def leaderboard(engines: list[str], cases: list[str]) -> dict[tuple[str, str], float]:
    command = [sys.executable, "-m", "harness", "run", "--format=json", "--budget=40s"]
    command += [*(f"--engine={engine}" for engine in engines), *(f"--filter={case}" for case in cases)]
    tables = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["cases"]
    return {(e["engine"], t["name"]): e["time"]["value"] for t in tables for e in t["entries"] if e["time"]}


def main() -> int:
    samples = defaultdict[tuple[str, str], list[float]](list)
    with tempfile.TemporaryDirectory() as scratch:
        loops = plain_loops(sys.argv[1:] or [ALL], Path(scratch))

        def sample() -> None:
            for _ in range(PROCESSES):
                for key, loop in loops.items():
                    samples[key].append(loop.seconds())

        # Engines with the same cases are measured together.
        together = defaultdict[tuple[str, ...], list[str]](list)
        for engine in dict.fromkeys(engine for engine, _ in loops):
            together[tuple(case for name, case in loops if name == engine)].append(engine)
        sample()
        measured = {
            k: v for cases, names in together.items() for k, v in leaderboard(names, list(cases)).items()
        }
        sample()

    print("| engine | case | plain loop, µs | harness, µs | difference |\n|---|---|--:|--:|--:|")
    differences = []
    for key, seconds in samples.items():
        plain = median(seconds)
        differences.append(measured[key] / plain - 1)
        print(
            f"| {' | '.join(key)} | {plain * 1e6:.3f} | {measured[key] * 1e6:.3f} | {differences[-1]:+.1%} |"
        )
    return int(max(map(abs, differences)) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
