"""The README's first screen and the walk-throughs, run as they are written.

Each `sh` block runs, and a `text` block after it holds lines of its output. A `console` block is only shown.
HARNESS_TEST_COMMAND names another installed `harness` to run them with, such as one from the wheel.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
COMMAND = Path(os.environ.get("HARNESS_TEST_COMMAND") or Path(sys.executable).with_name("harness")).absolute()
PAGES = {
    "README": (ROOT / "README.md").read_text().split("\n## ")[0],
    **{name: (ROOT / "docs" / f"{name}.md").read_text() for name in ("maintaining", "upgrading")},
}
STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)
UNSTABLE = re.compile(r"^…$|\d[nµm]s\b|B/s|[×±]|\d%")
STATUSES = {"Failed": 1, "Undecided": 2}


def flattened(text):
    """Commits differ from run to run, and the width of a column follows its figures."""
    return " ".join(re.sub(r"\b[0-9a-f]{10,12}\b", "COMMIT", text).split())


@pytest.fixture
def shell(tmp_path):
    """Runs each script in the folder where the one before it ended."""
    folder = tmp_path / "folder"
    folder.write_text(str(tmp_path))
    variables = os.environ | {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    for role in ("AUTHOR", "COMMITTER"):
        variables |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}

    def run(script):
        command = ["bash", "-ec", f"trap 'pwd > \"$0\"' EXIT\n{script}", folder]
        cwd = folder.read_text().strip()
        return subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=600)

    return run


@pytest.mark.slow
@pytest.mark.network
@pytest.mark.parametrize("page", PAGES)
def test_the_page_works_as_written(page, shell):
    (installing, _), *steps = STEP.findall(PAGES[page])
    assert "pip install ." in installing  # COMMAND stands for its result
    assert any(shown.startswith("Failed") for _, shown in steps)
    for script, shown in steps:
        done = shell(script)
        print(script, done.stdout, done.stderr, sep="\n")
        assert done.returncode == STATUSES.get(shown.partition(".")[0], 0)
        rest = flattened(done.stdout)
        for line in shown.splitlines():
            if line and not UNSTABLE.search(line):
                assert flattened(line) in rest
                rest = rest.partition(flattened(line))[2]
