"""The flame graph's page, in Chromium."""

import pytest

from harness.comparison.judge import judge
from harness.explain.difference import flame, gains
from harness.explain.model import Function, Profile
from harness.explain.page import explanation_page
from harness.runs.model import Case, Outcome, Run, Series, Side


def costs(module, slower):
    outer, inner = (Function(f"{module}::{name}", "") for name in ("outer_" + "long" * 30, "inner"))
    return {(outer,): 10e-6, (outer, inner): 20e-6, (outer, Function("slower", "")): slower}


@pytest.mark.parametrize("width", [1280, 390])
def test_only_the_function_that_gained_is_coloured_and_the_page_fits(browser, tmp_path, width):
    base, head = costs("old", 10e-6), costs("new", 90e-6)
    series = Series(metric="time", unit="second", values=[[40e-6] * 8, [120e-6] * 8])
    case = Case(name="gpt2/encode", outcomes=[Outcome()] * 2, series=[series])
    run = Run(paired=True, sides=[Side(label=name, kind="revision") for name in "ab"], cases=[case])
    found = {"functions": gains(base, head), "flame": flame(base, head), "samples": (900, 900)}
    profile = Profile(name=case.name, metric="time", unit="second", base=40e-6, head=120e-6, **found)
    (tmp_path / "page.html").write_text(explanation_page(judge(run), [profile]), encoding="utf-8")

    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((tmp_path / "page.html").as_uri())
    colours = page.locator(".flames button").evaluate_all(
        "frames => frames.map(frame => [frame.textContent, getComputedStyle(frame).backgroundColor])"
    )
    assert [name for name, colour in colours if colour != colours[0][1]] == ["slower"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.screenshot(path=tmp_path / "page.png", full_page=True)
