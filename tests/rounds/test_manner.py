"""How a case must be timed, from made-up probes."""

import pytest

from harness.rounds.manner import Manner, Probe, manner_from

EAGER = Probe(first=1.2, again=1.1, plain=1.0)
CACHED, LAZY = Probe(3.1, 0.12, 0.02), Probe(3.1, 3.0, 0.02)
DEAR_TO_CONVERT = Probe(6.2, 6.0, 1.0)


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        pytest.param(EAGER, EAGER, Manner(), id="equal"),
        pytest.param(EAGER, Probe(3.4, 3.1, 3.0), Manner(), id="only slower"),
        pytest.param(DEAR_TO_CONVERT, DEAR_TO_CONVERT, Manner(), id="dear to convert"),
        pytest.param(EAGER, CACHED, Manner(unseen=True), id="head remembers"),
        pytest.param(CACHED, EAGER, Manner(unseen=True), id="base remembers"),
        pytest.param(EAGER, Probe(2.1, 1.0, 0.9), Manner(unseen=True), id="head remembers half"),
        pytest.param(Probe(2e-5, 2e-5, 2e-5), Probe(4e-5, 2e-5, 2e-5), Manner(), id="a cold processor"),
        pytest.param(EAGER, LAZY, Manner(finish=True), id="head is lazy"),
        pytest.param(LAZY, LAZY, Manner(finish=True), id="both are lazy"),
        pytest.param(EAGER, Probe(1.5, 1.4, 0.8), Manner(finish=True), id="head puts a part off"),
    ],
)
def test_the_manner_that_two_probes_call_for(base, head, expected):
    assert manner_from(base, head) == expected
