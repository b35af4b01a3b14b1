"""Imports go one way, as the table in docs/architecture.md says."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_package_imports_only_those_above_it():
    table = (ROOT / "docs" / "architecture.md").read_text().split("| package in")[1].split("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", line.split("|")[1]) for line in table.splitlines()[2:]]
    layer = {"errors": -1, "bundle": -1, "phrases": -1} | {
        name: index for index, row in enumerate(rows) for name in row
    }
    upward = [
        (str(file.relative_to(ROOT)), imported)
        for file in (ROOT / "harness").glob("*/**/*.py")
        for imported in re.findall(r"(?m)^ *(?:from|import) harness\.(\w+)", file.read_text())
        if imported != (own := file.relative_to(ROOT).parts[1]) and layer[imported] >= layer[own]
    ]
    assert upward == []
