"""The history page, in Chromium."""

import pytest
from msgspec import structs
from simulated_history import point, simulate

from benchmarks.growth.inputs import records
from harness.history.analysis import analyse
from harness.history.page import history_page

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
    assert links == [ADDRESS + point(number).id for number in (190, 160, 130, 100)]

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
