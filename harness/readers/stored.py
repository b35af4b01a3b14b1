"""One side of a stored run, as if it had been read from a file."""

from harness.errors import HarnessError
from harness.readers.model import Benchmark, Failure, Metric, Results
from harness.runs.model import Run


def results_from_run(run: Run, side: int = -1) -> Results:
    if run.leaderboard and len(run.sides) > 1:
        raise HarnessError(
            f"This run is a leaderboard of {len(run.sides)} engines, and a side is one. "
            "Show it with `harness report`, or store a run of a single engine."
        )
    results = Results(engine=run.sides[side].engine)
    if run.shard:
        part = f"It holds only shard {run.shard.index}/{run.shard.count}."
        results.notes.append(part)
        results.doubts.append(Failure("", f"{part} Merge the shards with `harness report`.", {}, "unreached"))
    for case in run.cases:
        name, outcome = case.title or case.name, case.outcomes[side]
        if outcome.state == "ok":
            metrics = {}
            for series in case.series:
                summary = series.summaries[side] if series.summaries else None
                if summary or series.values[side]:
                    samples = list(series.values[side])
                    metrics[series.metric] = Metric(
                        series.unit, samples, summary, series.better, series.exact, series.assumed
                    )
            if run.paired and len(metrics) < len(case.series):
                results.failures.append(Failure(name, "", case.context, "unreached"))
            elif metrics:
                results.benchmarks.append(Benchmark(name, case.context, metrics, case.hash))
        elif outcome.state != "absent":
            results.failures.append(Failure(name, outcome.detail, case.context, outcome.state))
    return results
