"""Exit 0 claims that something was measured, and is no worse. These runs are made up."""

import pytest

from harness.comparison.judge import judge
from harness.runs.model import Case, Difference, Outcome, Run, Series, Side

CALM = [1.0, 1.001, 0.999, 1.0] * 2
WIDE = [0.7, 1.3, 0.8, 1.2]
NARROW = [0.98, 1.02, 0.99, 1.01]


def case(ratios=CALM, head="ok", name="case", **fields):
    series = [Series(metric="time", unit="second", values=[[1.0] * len(ratios), ratios])]
    return Case(name=name, outcomes=[Outcome(), Outcome(head)], series=series * (head == "ok"), **fields)


def judged(*cases, paired=True, **fields):
    sides = [Side(label=label, kind="revision" if paired else "file") for label in ("base", "head")]
    return judge(Run(paired=paired, sides=sides, cases=list(cases), **fields))


@pytest.mark.parametrize(
    ("other", "status", "accepted"),
    [
        pytest.param(case(NARROW), 0, 0, id="undecided and narrow"),
        pytest.param(case(WIDE), 2, 0, id="wide"),
        pytest.param(case([1.0]), 2, 0, id="one round"),
        pytest.param(case([1.0, 1.6, 1.1, 1.5]), 2, 0, id="reads slower"),
        pytest.param(case([]), 2, 2, id="never timed"),
        pytest.param(case(unchecked=True), 2, 2, id="outputs never compared"),
        pytest.param(case([3 * ratio for ratio in CALM]), 1, 0, id="slower"),
        pytest.param(
            case(difference=Difference(input="", base="1", head="2", differing=1, total=1)), 1, 0, id="output"
        ),
        pytest.param(case(head="absent"), 1, 0, id="removed"),
        pytest.param(case(head="unsupported"), 1, 0, id="no longer supported"),
        pytest.param(case(head="failed"), 1, 1, id="failed"),
    ],
)
def test_the_status_beside_a_case_that_is_unchanged(other, status, accepted):
    cases = case(name="calm"), other
    statuses = [judged(*cases, accepted=globs).exit_status for globs in ([], ["calm"], ["case"])]
    assert statuses == [status, status, accepted]


def test_only_what_can_be_measured_again_is_told_to():
    slower = case([1.0, 1.6, 1.1, 1.5])
    assert judged(slower).headline.endswith("Measure for longer.")
    assert judged(slower, paired=False).headline.endswith("Record more samples of each side.")


def test_more_samples_are_no_advice_for_an_unknown_direction():
    fell = case([ratio / 3 for ratio in CALM])
    fell.series[0].metric, fell.series[0].assumed = "score", True
    assert judged(fell).headline == "No verdict: 1 case may have regressed."
