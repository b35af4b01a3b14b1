import pytest

from harness.render.html import render_html


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, or a comparison's. Any console message, dialog or further request fails the test."""
    problems, contexts = [], []

    def open_page(comparison, width=1280, fragment="", **settings):
        html = comparison if isinstance(comparison, str) else render_html(comparison)
        file = tmp_path / f"{len(contexts)}.html"
        file.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda found: problems.append(str(found)))
        page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
        page.goto(file.as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
