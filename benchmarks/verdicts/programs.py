"""Running the programs that the benchmark sets up."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.verdicts.plants import workloads
from harness.environments.toolchain import uv


def run(*command: str | Path, cwd: Path, allowed: tuple[int, ...] = (0,), **variables: str) -> str:
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode not in allowed:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_on(
    case: str, *command: str | Path, cwd: Path, threads: int = 1, allowed: tuple[int, ...] = (0,)
) -> str:
    """With a case's model and input, and its threads set as the harness sets them."""
    workload = workloads()[case]
    return run(
        *command,
        cwd=cwd,
        allowed=allowed,
        MODEL=str(workload.model),
        ITEMS=str(workload.items),
        HARNESS_THREADS=str(threads),
        RAYON_NUM_THREADS=str(threads),
        TOKENIZERS_PARALLELISM=str(threads > 1).lower(),
    )


def install(venv: Path, requirement: str | Path, version: str = "") -> Path:
    """An environment of its own, made again when `version` changes. Returns its folder of programs."""
    stamp, wanted = venv / "installed", f"{requirement} {version}"
    if not stamp.exists() or stamp.read_text() != wanted:
        stamp.unlink(missing_ok=True)
        uv("venv", "--allow-existing", "--python", Path(sys.executable).resolve(), venv)
        options = ["--link-mode=copy", "--compile-bytecode", "--reinstall-package=tokenizer-harness"]
        uv("pip", "install", "--python", venv, *options, requirement)
        stamp.write_text(wanted)
    return venv / "bin"
