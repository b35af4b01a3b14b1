import pytest

from harness.comparison.judge import judge
from harness.readers import read_text, run_from_results


@pytest.fixture
def compare():
    """Judges the given texts as sides."""

    def judged(*texts, threshold=None):
        labels = [f"side{index}" for index in range(len(texts))]
        results = [read_text(text, label) for text, label in zip(texts, labels, strict=True)]
        run = run_from_results(labels, results)
        for series in (series for case in run.cases for series in case.series):
            series.threshold = threshold or series.threshold
        return judge(run)

    return judged


@pytest.fixture
def go_lines():
    def lines(name, *values, unit="ns/op"):
        return "".join(f"Benchmark{name} \t100\t{value} {unit}\n" for value in values)

    return lines
