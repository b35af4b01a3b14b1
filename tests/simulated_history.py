"""Records as `harness track` would write them, from simulated rounds judged by the real statistics."""

import hashlib
import math
import random

from harness.history.records import PairedRatio, Point, Record, RecordEntry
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
            return PairedRatio(judged.finding, *map(math.exp, (judged.change, judged.low, judged.high)))


def simulate(changes, seed=0, spread=0.012, name="gpt2/encode", workload="w", anchor=0):
    """`changes[n]` is what commit n + 1 did to the time, as a fraction. Commit 0 has no record."""
    rng, levels, records = random.Random(seed), [0.0], []
    for number, change in enumerate(changes, 1):
        levels.append(levels[-1] + math.log1p(change))
        if number <= anchor:
            continue
        entry = RecordEntry(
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
