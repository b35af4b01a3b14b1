"""Records as `harness track` would write them, from simulated rounds judged by the real statistics."""

import hashlib
import math
import random

from harness.history.records import Change, Entry, Point, Record
from harness.stats.paired import judge_rounds


def point(number):
    return Point(hashlib.sha1(b"%d" % number).hexdigest(), depth=number, subject=f"Commit {number}")


def paired(change, rng, spread):
    """Rounds have heavy tails, and two installs differ a little."""
    bias, rounds = rng.gauss(0, 0.003), []
    while True:
        rounds += [change + bias + rng.gauss(0, spread) * (3 if rng.random() < 0.05 else 1) for _ in range(2)]
        judged = judge_rounds(rounds, 0.02, rows=1)
        if judged.finding != "inconclusive" or len(rounds) >= 30:
            return Change(judged.finding, *map(math.exp, (judged.change, judged.low, judged.high)))


def simulate(changes, seed=0, spread=0.012, name="gpt2/encode", workload="w", anchor=0):
    """`changes[n]` is what commit n + 1 did to the time, as a fraction. Commit 0 has no record."""
    rng, levels, records = random.Random(seed), [0.0], []
    for number, change in enumerate(changes, 1):
        levels.append(levels[-1] + math.log1p(change))
        if number <= anchor:
            continue
        entry = Entry(
            name=name,
            workload=workload,
            metric="time",
            unit="second",
            threshold=0.02,
            value=1e-5 * math.exp(levels[-1]) * rng.uniform(0.7, 1.4),  # every run gets another machine
            parent=paired(levels[-1] - levels[-2], rng, spread),
            anchor=paired(levels[-1] - levels[anchor], rng, spread),
        )
        ends = {"point": point(number), "parent": point(number - 1), "anchor": point(anchor)}
        records.append(Record(**ends, plan="plan", created=f"{number:08}", entries=[entry]))
    return records


def long_history(commits, cases):
    """Every case has one step of 6%, at commit 100 + 30 × its number."""
    rng = random.Random(0)

    def change(ratio):
        ratio = round(ratio * rng.gauss(1, 0.005), 4)
        verdict = "regressed" if ratio > 1.03 else "unchanged"
        return Change(verdict, ratio, round(ratio * 0.985, 4), round(ratio * 1.015, 4))

    for number in range(1, commits + 1):
        entries = [
            Entry(
                name=f"suite/case-{case:02}",
                workload=str(case),
                metric=metric,
                unit=unit,
                threshold=0.02,
                value=round(rng.uniform(1, 2), 3),
                parent=change(1.06 if metric == "time" and number == 100 + 30 * case else 1),
                anchor=change(1.06 if metric == "time" and number >= 100 + 30 * case else 1),
            )
            for case in range(cases)
            for metric, unit in METRICS.items()
        ]
        yield Record(point=point(number), parent=point(number - 1), anchor=point(0), plan="", entries=entries)


METRICS = {
    "time": "second",
    "peak-memory": "byte",
    "retained-memory": "byte",
    "bytes-allocated": "byte",
    "allocations": "count",
}

if __name__ == "__main__":
    import sys
    from pathlib import Path

    from harness.history.records import save_record

    for record in long_history(2000, 50):
        save_record(record, Path(sys.argv[1]))
