"""Result files, judged as `harness compare` judges them."""

from harness.comparison.judge import judge
from harness.readers import read_results, run_from_results


def compare_files(*paths):
    return judge(run_from_results(list(map(str, paths)), list(map(read_results, paths))))
