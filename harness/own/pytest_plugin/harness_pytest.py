"""Loaded into the project's own pytest, to shorten and choose its benchmarks and take their results."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

import pytest


def pytest_load_initial_conftests(args: list[str]) -> None:
    """The last of a flag wins, so these yield to the command line, PYTEST_ADDOPTS and `addopts` alike."""
    # Some report must be asked for, or none is made.
    args[:0] = [*os.environ["HARNESS_FLAGS"].split(), f"--benchmark-json={os.devnull}"]


@pytest.hookimpl(optionalhook=True, trylast=True)
def pytest_benchmark_update_json(output_json: dict[str, Any]) -> None:
    """Our own copy, wherever the project sends the report."""
    entries = [
        {key: entry[key] for key in ("name", "fullname", "stats")} for entry in output_json["benchmarks"]
    ]
    Path(os.environ["HARNESS_RESULTS"]).write_text(json.dumps({"benchmarks": entries}))


def pytest_collection_modifyitems(items: list[Any]) -> None:
    if "HARNESS_BENCHMARKS" in os.environ:
        chosen = set(json.loads(os.environ["HARNESS_BENCHMARKS"]))
        items[:] = [item for item in items if item.nodeid in chosen]


def pytest_sessionfinish(session: Any) -> None:
    if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_benchmark_generate_machine_info() -> dict[str, str]:
    """Describing the processor takes longer than a short benchmark, and would recur in every round."""
    return {}
