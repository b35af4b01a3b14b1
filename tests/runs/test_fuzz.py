"""A run with true checksums and odd content, as an artifact from a fork may be."""

import contextlib
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mutations import mutations

from harness.comparison.judge import judge
from harness.errors import HarnessError
from harness.interface import output
from harness.leaderboard import formats
from harness.leaderboard.judge import leaderboard_of
from harness.runs.files import checksum
from harness.runs.model import Case, Check, Outcome, Run, Series, Side, Stretch
from harness.runs.store import MANIFEST, load_run

CASE = Case(
    name="a/b",
    outcomes=[Outcome()] * 2,
    series=[
        Series(metric="time", unit="second", values=[[1.0, 1.1], [2.0, 2.1]]),
        Series(metric="allocations", unit="count", values=[[5.0], [5.0]]),
    ],
    work=10.0,
    work_unit="byte",
    stretches=[Stretch(start=0, stop=1, excerpt="text", seconds=[1.0, 2.0])],
    checks=[Check()] * 2,
)
SIDES = [Side(label=label, kind="revision") for label in "ab"]


@pytest.mark.parametrize(("paired", "leaderboard"), [(True, False), (False, False), (False, True)])
@settings(derandomize=True, deadline=None, max_examples=150)
@given(data=st.data())
def test_any_run_is_refused_or_shown(tmp_path_factory, paired, leaderboard, data):
    whole = Run(paired=paired, leaderboard=leaderboard, sides=SIDES, cases=[CASE])
    content = json.dumps(data.draw(mutations(json.loads(msgspec.json.encode(whole)))))
    folder = tmp_path_factory.getbasetemp()
    manifest = (
        f'{{"format": 1, "samples": {{}}, "checksum": "{checksum(content.encode())}", "run": {content}}}'
    )
    (folder / MANIFEST).write_text(manifest)
    with contextlib.suppress(HarnessError):
        run = load_run(folder)
        if run.leaderboard:
            assert formats.render(leaderboard_of(run), "text")
        else:
            assert all(output.render(judge(run), name) for name in ("text", "markdown", "json", "csv"))
