"""From a folder of records to their history."""

from pathlib import Path

from harness.errors import HarnessError
from harness.history.analysis import analyse, of_package
from harness.history.model import History
from harness.history.records import read_records, results_folder
from harness.runs.cleaning import cleaned
from harness.settings.config import find_project


def read_history(
    results: Path | None,
    config: Path | None,
    filters: tuple[str, ...],
    metrics: tuple[str, ...],
    package: str | None,
) -> History:
    project = find_project(config)
    folder = results_folder(results, project)
    records, problems = read_records(folder)
    if not records:
        raise HarnessError(
            "\n".join(problems) or f"{folder} holds no records. Run `harness track`, or give --results."
        )
    records, notes = of_package(cleaned(records), package)  # an earlier release may have made them
    history = analyse(records, filters, metrics, project.repository)
    # The page is shared, so it does not say where this machine keeps the records.
    history.notes += notes + cleaned([problem.removeprefix(f"{folder}/") for problem in problems])
    return history
