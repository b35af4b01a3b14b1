"""A command's files and exit status, when writing them is cut short."""

import os
import resource
import subprocess
import sys
from functools import partial
from itertools import count

import pytest

from harness.runs.model import Case, Outcome, Run, Series, Side
from harness.runs.store import keep_run, load_run, make_room

SERIES = Series(metric="time", unit="second", values=[[1.0] * 4] * 2)
RUN = Run(
    paired=True,
    sides=[Side(label=label, kind="revision") for label in "ab"],
    cases=[Case(name="case", outcomes=[Outcome()] * 2, series=[SERIES])],
)
# Stores a run again, and dies at the given change to its folder.
KILLED = """
import os, sys
from pathlib import Path
from harness.runs.store import keep_run, load_run, make_room
folder, left = Path(sys.argv[1]), int(sys.argv[2])
run = load_run(folder)
def die_in_time(event, arguments):
    global left
    if event in ("open", "os.rename", "os.remove") and str(folder) in str(arguments[0]):
        left -= event != "open" or bool(arguments[2] & os.O_WRONLY)
        if not left:
            os.kill(os.getpid(), 9)
sys.addaudithook(die_in_time)
make_room(folder)
keep_run(run, folder)
"""


def test_a_kill_at_each_write_leaves_the_folder_usable(tmp_path):
    folder = keep_run(RUN, tmp_path / "out")
    for moment in count(1):
        if subprocess.run([sys.executable, "-c", KILLED, folder, str(moment)]).returncode != -9:
            break
        make_room(folder)
        assert load_run(keep_run(RUN, folder)) == RUN
    assert moment > 10


def test_a_page_that_cannot_be_written_leaves_the_earlier_one(harness, tmp_path):
    folder, page = keep_run(RUN, tmp_path / "out"), tmp_path / "page.html"
    harness("report", folder, "--html", page)
    earlier = page.read_text()
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (999, 999))
    assert harness("report", folder, "--html", page, preexec_fn=full).status == 2
    assert page.read_text() == earlier


@pytest.mark.parametrize("words", ["compare nope nope", "compare --nope", "cache dir"])
def test_output_that_nobody_reads_is_not_a_finding(repo, words):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "harness", *words.split()]
    assert subprocess.run(command, cwd=repo.path, stdout=writer, stderr=writer).returncode == 2
    os.close(writer)
