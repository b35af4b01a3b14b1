"""Splitting a comparison across machines, and joining the parts again."""

import re
from collections.abc import Mapping, Sequence

from msgspec import structs

from harness.errors import HarnessError
from harness.phrases import first_of
from harness.runs.model import Run


def parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise HarnessError(f"'{text}' is not a shard. Give I/N with I from 1 to N, such as 2/3.")
    return int(match[1]), int(match[2])


def shard_of(costs: Mapping[str, float], index: int, count: int) -> set[str]:
    """The cases of one shard: dearest first, each to the shard with the least work so far."""
    loads = [0.0] * count
    chosen = set()
    for name in sorted(costs, key=lambda name: (-costs[name], name)):
        lightest = loads.index(min(loads))
        loads[lightest] += costs[name]
        if lightest == index - 1:
            chosen.add(name)
    return chosen


def merge_shards(runs: Sequence[Run]) -> Run:
    first = runs[0]
    if len(runs) == 1 and first.shard is None:
        return first
    shards = [run.shard for run in runs if run.shard]
    if len(shards) < len(runs) or len({(shard.count, shard.plan) for shard in shards}) > 1:
        raise HarnessError(
            "These runs are not shards of one comparison: their sides, cases or settings differ. "
            "Report them one at a time, or run every shard with the same command."
        )
    count = shards[0].count
    indexes = [shard.index for shard in shards]
    if repeated := sorted({index for index in indexes if indexes.count(index) > 1}):
        raise HarnessError(f"Shard {repeated[0]}/{count} is given twice. Give each shard once.")
    if missing := [f"{index}/{count}" for index in range(1, min(count, 9999) + 1) if index not in indexes]:
        verb = "are" if missing[1:] else "is"
        raise HarnessError(f"Shard {first_of(missing, 5)} {verb} missing. Give every shard's folder.")
    return structs.replace(
        first,
        shard=None,
        cases=[case for run in runs for case in run.cases],
        seconds=max(run.seconds for run in runs),
        planned_rows=max(run.planned_rows for run in runs),
        notes=list(dict.fromkeys(note for run in runs for note in run.notes)),
        accepted=list(dict.fromkeys(glob for run in runs for glob in run.accepted)),
        machine={
            key: "; ".join(dict.fromkeys(run.machine[key] for run in runs if key in run.machine))
            for key in first.machine
        },
    )
