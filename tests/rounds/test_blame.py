"""Whose fault a failure is."""

import pytest

from harness.rounds.blame import is_accident, outcomes_after
from harness.rounds.budget import OutOfTime
from harness.rounds.ledger import Ledger
from harness.runs.model import Case, Outcome

OK, FAILED, SILENT, UNSUPPORTED = map(Outcome, ("ok", "failed", "unreached", "unsupported"))


def test_only_a_first_failure_of_base_alone_is_an_accident():
    assert is_accident({0: FAILED}, base_failed_before=False)
    assert not is_accident({0: FAILED}, base_failed_before=True)
    for faults in ({1: FAILED}, {0: FAILED, 1: FAILED}, {0: UNSUPPORTED}):
        assert not is_accident(faults, base_failed_before=False)


@pytest.mark.parametrize(
    ("faults", "alone", "expected"),
    [
        ({1: FAILED}, OK, [OK, FAILED]),
        ({1: FAILED}, FAILED, [FAILED, FAILED]),
        ({1: SILENT}, OK, [OK, FAILED]),
        ({1: SILENT}, SILENT, [SILENT, SILENT]),
        ({0: UNSUPPORTED}, FAILED, [UNSUPPORTED, FAILED]),
    ],
)
def test_the_other_side_of_a_pair_has_to_show_that_it_works(faults, alone, expected):
    assert outcomes_after(faults, [OK, OK], lambda _: alone) == expected


def test_among_many_sides_the_others_stay_as_they_were():
    assert outcomes_after({2: SILENT}, [OK, UNSUPPORTED, OK]) == [OK, UNSUPPORTED, SILENT]


def test_base_must_fail_twice_to_excuse_head():
    ledger = Ledger(Case(name="case", outcomes=[OK, OK]), rows=1)
    ledger.blame({0: FAILED}, lambda _: OK)
    assert ledger.healthy
    ledger.blame({0: FAILED}, lambda _: OK)
    assert ledger.case.outcomes == [FAILED, OK]


def test_a_side_whose_try_the_budget_ends_is_not_cleared():
    def too_late(_):
        raise OutOfTime

    ledger = Ledger(Case(name="case", outcomes=[OK, OK]), rows=1)
    with pytest.raises(OutOfTime):
        ledger.blame({1: FAILED}, too_late)
    assert ledger.case.outcomes == [SILENT, FAILED]
