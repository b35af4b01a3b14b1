"""Loaded into the project's own pytest, which has no exact way to choose among the tests that it collects."""

from __future__ import annotations

import json
import os
from typing import Any

import pytest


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
