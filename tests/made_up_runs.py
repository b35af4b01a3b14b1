"""Runs with chosen samples, for the tests of verdicts and of what reports say."""

from harness.comparison.judge import judge
from harness.leaderboard.judge import leaderboard_of
from harness.runs.model import Case, Check, Outcome, Run, Series, Side

CALM = [1.0, 1.001, 0.999, 1.0] * 2
WIDE = [0.7, 1.3, 0.8, 1.2]
NARROW = [0.98, 1.02, 0.99, 1.01]


def case(ratios=CALM, head="ok", name="case", **fields):
    series = [Series(metric="time", unit="second", values=[[1.0] * len(ratios), ratios])]
    return Case(name=name, outcomes=[Outcome(), Outcome(head)], series=series * (head == "ok"), **fields)


def judged(*cases, paired=True, **fields):
    sides = [Side(label=label, kind="revision" if paired else "file") for label in ("base", "head")]
    for side in sides:
        side.commit = side.label * paired
    return judge(Run(paired=paired, sides=sides, cases=list(cases), **fields))


def board(samples=CALM, engines=3, difference=None):
    """Each engine takes twice as long as the one before. `difference` is the last one's."""
    series = [
        Series(
            metric="time", unit="second", values=[[2**n * s / 1e6 for s in samples] for n in range(engines)]
        ),
        Series(metric="peak-memory", unit="byte", values=[[2e6]] * engines),
    ]
    checks = [Check()] * (engines - 1) + [Check(difference=difference)]
    fields = {"cache": "warm", "work": 50, "work_unit": "byte", "tokens": 12}
    one = Case(name="gpt2/encode", outcomes=[Outcome()] * engines, series=series, checks=checks, **fields)
    sides = [Side(label=f"tokenizers==0.2{n}.1", kind="package") for n in range(engines)]
    return leaderboard_of(Run(paired=False, leaderboard=True, threads=2, sides=sides, cases=[one]))
