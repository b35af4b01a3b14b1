"""Comparisons built by hand, for the tests of the renderers."""

import random

from harness.comparison.model import CaseDetail, Comparison, Row, StretchChange
from harness.render.markdown import render_markdown
from harness.render.report import comparison_report
from harness.runs.model import MEMORY_UNITS, Case, Difference, Outcome, Run, Side

AWKWARD = [
    "<img src=x onerror=alert(1)></script></pre>",
    "**bold** _it_ [link](http://example.invalid) | `tick` \\| &amp;",
    "$x^2$ and $\\frac{",
    "@octocat #12 GH-7 :smile: www.example.invalid",
    "=1+1",
    '``` "quoted", 日本語',
]


def markdown_of(comparison, limit=None):
    return render_markdown(comparison_report(comparison), limit)


def row(name, ratio=1.0, verdict="unchanged", metric="time", **fields):
    unit = MEMORY_UNITS.get(metric, "second")
    base = 0.01 if unit == "second" else 4e6
    figures = {"base": base, "head": base * ratio, "ratio": ratio, "interval": (ratio - 0.008, ratio + 0.008)}
    figures |= {"unit": unit, "samples": (6, 6), "threshold": 0.02 if metric in ("time", "cpu") else 0.1}
    return Row(name=name, metric=metric, verdict=verdict, **figures | fields)


def failure(name, detail, verdict="failed"):
    return Row(name=name, metric="time", unit="second", verdict=verdict, detail=detail)


def changed_output(name, text="it's", base="[1, 22, 3]", head="[1, 47, 3]"):
    difference = Difference(input=text, base=base, head=head, differing=3, total=1200)
    return Row(name=name, metric="output", unit="", verdict="output-changed", difference=difference)


def comparison(rows, exit_status=1, headline="1 regression", labels=("main", "topic"), **fields):
    cases = [Case(name=name, outcomes=[Outcome()] * 2) for name in dict.fromkeys(r.name for r in rows)]
    sides = [Side(label=label, kind="revision", subject=label) for label in labels]
    run = Run(paired=True, sides=sides, cases=cases)
    verdict = rows[0].verdict if rows else "unchanged"
    return Comparison(
        run=run, verdict=verdict, exit_status=exit_status, headline=headline, rows=rows, **fields
    )


def detail(name, ratios, excerpt="a line of text"):
    stretches = [
        StretchChange(
            start=10 * i, stop=10 * i + 10, excerpt=f"{excerpt} {i}", ratio=r, share=1 / len(ratios)
        )
        for i, r in enumerate(ratios)
    ]
    worst = sorted(stretches, key=lambda stretch: -stretch.ratio)[:3]
    commands = {"reproduce": f"harness compare main topic --filter {name}"}
    return CaseDetail(stretches=stretches, worst_stretches=worst, commands=commands)


def full_size(regressed=2):
    """As large as a run of every suite can get: 55 cases, 40 rounds and 32 stretches."""
    noise = random.Random(0)
    rows, details = [], {}
    for index in range(55):
        name = f"suite{index % 9}/case-{index}"
        slow = index < regressed
        ratio = 1.06 + index / 100 if slow else noise.gauss(1, 0.003)
        for metric in ("time", "cpu") if index % 4 == 3 else ("time",):
            rounds = [noise.gauss(ratio, 0.01) for _ in range(40)]
            rates = {"throughput": (3e6, 3e6 / ratio), "throughput_unit": "byte"}
            verdict = "regressed" if slow else "unchanged"
            rows.append(row(name, ratio, verdict, metric, round_ratios=rounds, **rates))
        rows += [row(name, metric=metric) for metric in MEMORY_UNITS]
        details[name] = detail(name, [noise.gauss(ratio, 0.01) for _ in range(32)])
    rows.sort(key=lambda each: each.verdict == "unchanged")
    return comparison(rows, details=details, geomeans={"time": 1.004}, noise=0.008)


def awkward():
    """Every field that a user controls holds text that looks like markup."""
    rows = [failure(text, f"Traceback\n{text}") for text in AWKWARD]
    rows += [changed_output(text, text, text, text[::-1]) for text in AWKWARD]
    rows += [row(text, 1.5, "regressed", "cpu", round_ratios=[1.4, 1.6]) for text in AWKWARD]
    rows += [row(text, metric=text, unit=text) for text in AWKWARD]
    details = {text: detail(text, [1.0, 2.0], text) for text in AWKWARD}
    return comparison(rows, headline=" ".join(AWKWARD), labels=AWKWARD[:2], details=details, notes=AWKWARD)
