"""What `doctor` says of the machine."""

import pytest

from harness.doctor.host import kind_of


@pytest.mark.parametrize(
    ("chunks", "wall", "kind"),
    [([1.0] * 99 + [10.0], 110, "calm"), ([1.0] * 100, 200, "busy"), ([1.0, 1.5] * 50, 125, "rough")],
)
def test_the_kind_of_host(chunks, wall, kind):
    assert kind_of(chunks, wall) == kind


def test_it_names_the_host_and_how_long_a_comparison_takes(repo, harness):
    repo.commit_engine()
    text = " ".join(harness("doctor", "--filter", "bert/encode").out.split())
    assert text.startswith("This machine is ")
    assert " host: " in text and "A comparison will take about" in text
