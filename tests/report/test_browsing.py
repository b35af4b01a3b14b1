"""Finding one's way around a page, at a desk and on a phone."""

import pytest
from made_up_runs import CALM, board, case, judged
from playwright.sync_api import expect
from report_samples import changed_output, comparison, row

from harness.comparison.model import Row
from harness.leaderboard.formats import render

PHONE = 390
LONG = "BenchmarkTokenizer/model=meta-llama-3-8b-instruct/corpus=wikipedia-english/batch=1024/threads="
MIXED = comparison(
    [
        Row(name="leak", metric="time", unit="second", base=0, head=5.0, verdict="regressed"),
        row("gpt2/encode", 30.0, "regressed"),
        row("bert/decode", 1.2, "regressed", accepted=True),
        row("bert/decode", metric="peak-memory"),
        row(f"{LONG}8", 1.0, "inconclusive", could_hide=0.08),
    ]
)
# The elements with text that reach past the screen's edge, or past their own.
CUT = """() => [...document.querySelectorAll("main *:not(svg, svg *, .axis, .axis *)")].filter((element) => {
    const box = element.getBoundingClientRect();
    const clips = getComputedStyle(element).overflowX !== "visible";
    const clipped = clips && element.scrollWidth > element.clientWidth + 1;
    return element.textContent.trim() && box.width && (box.right > innerWidth || clipped);
}).map((element) => element.textContent.slice(0, 40))"""


def shown_cases(page):
    return page.locator("#cases .name:visible").all_inner_texts()


def test_growth_from_zero_sorts_above_any_ratio(show):
    page = show(MIXED)
    page.locator("#time").get_by_role("button", name="Change").click()
    assert page.locator("#time tbody th").all_inner_texts()[:2] == ["leak", "gpt2/encode"]


def test_the_filter_finds_a_case_by_any_of_its_rows_and_says_when_there_is_none(show):
    page = show(MIXED)
    page.get_by_role("searchbox").fill("bert/* peak")
    assert shown_cases(page) == page.locator("#tables tbody th:visible").all_inner_texts() == ["bert/decode"]
    page.get_by_role("searchbox").fill("llama4")
    expect(page.get_by_text("No case matches.")).to_be_visible()


def test_the_filter_is_right_after_back(show):
    page = show(MIXED)
    page.get_by_role("searchbox").fill("gpt2")
    page.locator(".forest").get_by_role("link", name="leak").click()
    expect(page.locator("#cases .name:visible")).to_have_text(["leak", "gpt2/encode"])
    page.go_back()
    expect(page.locator("#cases .name:visible")).to_have_text(["gpt2/encode"])
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("gpt2")
    expect(page.locator("#cases .name:visible")).to_have_text(["gpt2/encode"])


@pytest.mark.parametrize("paired", [True, False])
def test_an_open_case_has_an_address(show, paired):
    page = show(judged(case(name="a"), case(name="b"), paired=paired))
    opener = page.locator("#cases summary").last
    opener.click()
    assert page.url.endswith("#case-2")
    page.reload()
    expect(page.locator("#case-2 table")).to_be_visible()
    opener.click()
    assert "#" not in page.url


@pytest.mark.parametrize("width", [1280, PHONE])
def test_no_name_figure_or_remark_is_cut(show, width):
    page = show(MIXED, width)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate(CUT) == []
    expect(page.locator(".forest").get_by_text("accepted")).to_be_visible()
    expect(page.locator(".forest").get_by_text("threads=8")).to_be_visible()


def test_a_phone_shows_the_worst_case_first_and_leads_to_it(show):
    rows = [changed_output(f"suite/case-{n}") for n in range(30)]
    page = show(comparison(rows, summary=["Speed: unchanged."], notes=["A long note. " * 15] * 5), PHONE)
    expect(page.locator(".worst")).to_be_in_viewport(ratio=1)
    page.locator(".worst a").click()
    expect(page.locator("#fault-1 mark").first).to_be_in_viewport()


def test_packages_are_folded(show):
    found = judged(case(CALM))
    found.run.sides[0].packages = {f"crate-{n} (crate)": "1.0" for n in range(150)}
    page = show(found)
    expect(page.get_by_text("crate-70")).to_be_hidden()
    page.get_by_text("150 packages").click()
    expect(page.get_by_text("crate-70")).to_be_visible()


def test_a_leaderboard_fits_a_phone(show):
    assert show(render(board(engines=10), "html"), PHONE).evaluate(CUT) == []
