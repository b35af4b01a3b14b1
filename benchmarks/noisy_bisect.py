"""How often, and how fast, `harness bisect` finds a planted 5% step among 64 commits.

    python benchmarks/noisy_bisect.py SEED [COMMAND THAT MAKES NOISE ...]

The seed places the step and eight commits that do not build. Every commit has code of its own.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMITS, UNBUILDABLE = 64, 8
CONFIG = '[engine]\nadapter = "adapter.py"\nbuild = "python -m py_compile adapter.py"\n'
ADAPTER = """\
# revision {number:02}
import zlib

class Words:
    def encode(self, text):
        words = text.encode().split()
        for _ in range({passes}):
            ids = list(map(zlib.crc32, words))
        return ids

def load(path):
    return Words()
"""
# The passes are not all of a call's time, so one more than 18 adds about 5%.
GOOD_PASSES, BAD_PASSES = 18, 19


def plant(folder: Path, seed: int) -> tuple[list[str], int]:
    rng = random.Random(seed)
    step = rng.randrange(1, COMMITS)
    broken = rng.sample([n for n in range(1, COMMITS - 1) if n not in (step - 1, step)], UNBUILDABLE)

    def git(*words: str) -> str:
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True).strip()

    git("init", "-q")
    (folder / "harness.toml").write_text(CONFIG)
    for number in range(COMMITS):
        source = ADAPTER.format(number=number, passes=GOOD_PASSES if number < step else BAD_PASSES)
        (folder / "adapter.py").write_text(source + f"# {folder.name}\n" + "(" * (number in broken))
        git("add", ".")
        git("commit", "-qm", f"Revision {number}")
    return git("rev-list", "--reverse", "HEAD").split(), step


def main(seed: str, *noise: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        commits, step = plant(Path(folder), int(seed))
        command = [sys.executable, "-m", "harness", "bisect", commits[0], commits[-1]]
        command += ["--filter", "gpt2/encode", "--format", "json"]
        started = time.monotonic()
        done = subprocess.run([*noise, *command], cwd=folder, stdout=subprocess.PIPE, check=False)
    found = json.loads(done.stdout)
    right = found["first_bad"] == commits[step]
    seconds = time.monotonic() - started
    print(
        f"seed {seed}: {'right' if right else 'WRONG'} ({found['outcome']}), {seconds:.0f} s,"
        f" ends {found['ends']['ratio'] - 1:+.1%}, {len(found['probes'])} probes"
    )
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
