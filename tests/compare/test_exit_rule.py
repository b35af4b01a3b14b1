"""Exit 0 claims that something was measured, and is no worse. These runs are made up."""

import pytest
from made_up_runs import CALM, NARROW, WIDE, case, judged

from harness.runs.model import Difference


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
