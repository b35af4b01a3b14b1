"""From a stored run to its leaderboard."""

from collections import Counter
from typing import get_args

from harness.leaderboard.model import Figure, Leaderboard, Placing, Ranking, Status
from harness.leaderboard.ranks import figure, ratios, shared_ranks
from harness.phrases import counted
from harness.runs.model import CPU, MEMORY_METRICS, TIME, Case, Run

# A runtime's housekeeping, such as Go's collector, may overlap a little with its one thread.
MOST_CORES = 1.25
_TROUBLES: dict[Status, str] = {
    "failed": "failed",
    "unreached": "not measured",
    "differs": "with other output than the reference",
    "extra-threads": "on more threads than allowed",
}


def leaderboard_of(run: Run) -> Leaderboard:
    tables = [_table(case, run) for case in run.cases]
    entries = [entry for table in tables for entry in table.entries]
    counts = Counter(entry.status for entry in entries)
    timed = any(entry.time or entry.status in ("checked", "differs") for entry in entries)
    troubles = [f"{counted(counts[s], 'result')} {words}" for s, words in _TROUBLES.items() if counts[s]]
    scope = f"{counted(len(run.sides), 'engine')} on {counted(len(tables), 'case')}"
    headline = "; ".join([scope if timed else f"{scope}, and nothing was timed", *troubles]) + "."
    if provisional := sum(table.provisional for table in tables):
        headline += f" Do not rely on the ranks in {counted(provisional, 'case')}: too few rounds, or noise."
    status = 1 if counts["failed"] or counts["differs"] else 2 if counts["unreached"] or not timed else 0
    return Leaderboard(run=run, headline=headline, tables=tables, exit_status=status)


def _table(case: Case, run: Run) -> Ranking:
    entries = [_entry(case, side, run.sides[side].label) for side in range(len(run.sides))]
    if ranked := [side for side, entry in enumerate(entries) if entry.status == "ranked"]:
        (series,) = (series for series in case.series if series.metric == TIME)
        ranks = shared_ranks([series.values[side] for side in ranked], series.threshold)
        for side, rank in zip(ranked, ranks, strict=True):
            entries[side].rank = rank
    entries.sort(key=lambda e: (get_args(Status).index(e.status), e.time.value if e.time else 0.0))
    return Ranking(
        name=case.name, cache=case.cache, threads=run.threads if case.threaded else 1, entries=entries
    )


def _entry(case: Case, side: int, engine: str) -> Placing:
    outcome, check = case.outcomes[side], case.checks[side]
    if outcome.state != "ok":
        return Placing(engine=engine, status=outcome.state, detail=outcome.detail)
    if case.metric != TIME:
        status: Status = "differs" if check.difference else "checked"
        return Placing(engine=engine, status=status, difference=check.difference)
    values = {series.metric: series.values[side] for series in case.series if series.values[side]}
    times, one_thread = values[TIME], values.get(CPU)

    def rate(work: float) -> Figure | None:
        return figure([work / seconds for seconds in times]) if work else None

    entry = Placing(
        engine=engine,
        status="differs" if check.difference else "ranked",
        rounds=len(times),
        time=figure(times),
        bytes_per_second=rate(case.work if case.work_unit == "byte" else 0),
        tokens_per_second=rate(case.work if case.work_unit == "token" else case.tokens),
        one_thread=figure(one_thread) if one_thread else None,
        scaling=figure(ratios(one_thread, times)) if one_thread else None,
        memory={metric: values[metric][0] for metric in MEMORY_METRICS if metric in values},
        difference=check.difference,
    )
    if check.cores > MOST_CORES:
        entry.status = "differs" if check.difference else "extra-threads"
        entry.detail = (
            f"It kept {check.cores:.1f} cores busy when it was allowed one thread. "
            "Make its adapter obey HARNESS_THREADS."
        )
    return entry
