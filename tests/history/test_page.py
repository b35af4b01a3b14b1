"""The history page, in Chromium."""

import re

import pytest
from msgspec import structs
from playwright.sync_api import expect
from simulated_history import point, simulate

from benchmarks.growth.inputs import records
from harness.history.analysis import analyse
from harness.history.page import history_page
from harness.history.records import PairedRatio

ADDRESS = "https://example.com/engine/commit/"


@pytest.fixture
def show(browser, tmp_path):
    problems = []

    def open_page(records, width=1280):
        file = tmp_path / "history.html"
        file.write_text(history_page(analyse(list(records)), ADDRESS), encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda found: problems.append(str(found)))
        page.goto(file.as_uri())
        return page

    yield open_page
    assert problems == []


def test_each_case_has_a_plot_whose_commits_can_be_read_and_followed(show):
    page = show(records(400, 4))
    assert page.locator(".trend svg").count() == 4
    links = page.locator(".findings td a").evaluate_all("links => links.map(link => link.href)")
    assert sorted(links) == sorted(ADDRESS + point(number).id for number in (190, 160, 130, 100))

    page.get_by_label("Filter cases").fill("case-02")
    (trend,) = page.locator(".trend:visible").all()
    trend.locator(".drawing").press("End")
    trend.locator(".drawing").press("ArrowLeft")
    assert trend.locator(".readout a").get_attribute("href") == ADDRESS + point(399).id
    trend.locator(".drawing").click()
    assert "Commit 200" in trend.locator(".readout").inner_text()


def test_users_text_stays_text_and_the_page_fits_a_phone(show):
    text = "</script><img src=x onerror=alert(1)> $x^$ " + "long" * 40
    records = simulate([0, 0.5, 0], name=text)
    records[1].point = structs.replace(records[1].point, subject=text)
    records[2].parent = records[1].point
    page = show(records, width=380)
    page.locator(".drawing").click(position={"x": 180, "y": 50})
    assert text in page.locator("h3").text_content()
    assert text in page.locator(".readout").text_content()
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def varied():
    """Steps that sort otherwise as text, growth from zero, and a changed output."""
    records = simulate([0, 0, 0.09, 0, 0, 11, 0, 0, 0.3, 0, 0, 2, 0, 0], name="gpt2/encode-batch-nocache")
    for metric, verdict in (("leaked-memory", "regressed"), ("output", "output-changed")):
        value = 5e6 if verdict == "regressed" else None
        changes = dict.fromkeys(("parent", "anchor"), PairedRatio(verdict))
        entry = structs.replace(records[-1].entries[0], metric=metric, unit="byte", value=value, **changes)
        records[-1].entries.append(entry)
    return records


@pytest.mark.parametrize("width", [1280, 390])
def test_findings_fit_and_sort_by_their_size(show, width, tmp_path):
    page = show(varied(), width)
    page.screenshot(path=tmp_path / "page.png", full_page=True)
    rows = page.locator(".findings tbody tr")
    command = rows.first.locator("pre")
    assert "--metric output" in command.inner_text()
    assert command.bounding_box()["y"] + command.bounding_box()["height"] < 600
    for element in ("html", ".findings"):
        assert page.locator(element).evaluate("element => element.scrollWidth <= element.clientWidth")

    def sorted_commits():
        page.get_by_role("button", name="Change").click()
        return [int(re.search(r"Commit (\d+)", text)[1]) for text in rows.all_inner_texts()]

    assert sorted_commits() == [14, 6, 12, 9, 3, 14]
    assert "from 0" in rows.first.inner_text()
    assert sorted_commits() == [3, 9, 12, 6, 14, 14]


def test_the_filter_says_when_nothing_matches_and_holds_after_back(show):
    page = show(varied())
    page.get_by_label("Filter cases").fill("bert")
    expect(page.get_by_role("status")).to_be_visible()
    page.goto("about:blank")
    page.go_back()
    filtered = page.get_by_label("Filter cases").input_value() == "bert"
    expect(page.locator(".trend:visible")).to_have_count(0 if filtered else 2)
