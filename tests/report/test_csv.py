import csv
import io

import pytest
from report_samples import comparison, failure, row

from harness.render.csv import render_csv


def parsed(*rows):
    return list(csv.DictReader(io.StringIO(render_csv(comparison(list(rows))))))


def test_figures_are_unrounded_and_missing_ones_are_empty():
    measured, failed = parsed(row("a", 1.23456789, "regressed", head=-5.0), failure("b", "crash"))
    assert (measured["ratio"], measured["head"], measured["base_samples"]) == ("1.23456789", "-5.0", "6")
    assert (failed["verdict"], failed["ratio"], failed["interval_low"]) == ("failed", "", "")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_text_that_starts_like_a_formula_is_guarded(text):
    (line,) = parsed(row(text, metric=text, unit=text))
    assert line["name"] == line["metric"] == line["unit"] == "'" + text


def test_other_text_comes_back_unchanged():
    name = 'a,"b"\n日本語 $x'
    assert parsed(row(name))[0]["name"] == name
