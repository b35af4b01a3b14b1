"""A project's own pytest settings, beside those that the harness adds."""

import pytest

BENCHMARK = """\
import work

def test_sum(benchmark, pytestconfig):
    assert float(pytestconfig.getoption("benchmark_max_time")) == 0.001
    benchmark(sum, range(work.SIZE))
"""


@pytest.mark.parametrize(
    ("addopts", "flags", "results"),
    [("", "--benchmark-json own.json", ""), ("--benchmark-json=own.json", "", 'results = "own.json"')],
)
def test_the_projects_report_length_and_path_all_hold(repo, compare, addopts, flags, results):
    command = f'run = "PYTHONPATH=src python -m pytest {flags}"\nrequires = ["pytest-benchmark"]\n{results}'
    repo.write(
        {
            "harness.toml": f"[command]\n{command}\n",
            "pytest.ini": f"[pytest]\naddopts = --benchmark-max-time=0.001 {addopts}\n",
            "test_work.py": BENCHMARK,
        }
    )
    repo.commit({"src/work.py": "SIZE = 1000"})
    repo.commit({"src/work.py": "SIZE = 20_000"})
    result = compare()
    assert result.status == 1 and result.row("test_work.py::test_sum")["ratio"] > 3
