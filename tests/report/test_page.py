import math

import pytest
from playwright.sync_api import expect
from report_samples import AWKWARD, awkward, changed_output, comparison, detail, failure, full_size, row

from harness.comparison.model import Row
from harness.render.html import render_html

SMALL = comparison(
    [
        row("gpt2/encode", 1.3, "regressed", round_ratios=[1.28, 1.3, 1.31]),
        row("bert/decode", 0.4, "improved", round_ratios=[0.4, 0.41]),
        row("bert/encode", 1.001, base=20.0, round_ratios=[1.0, 1.002]),
        failure("bert/load", "no such model", "unsupported"),
        row("bert/encode", metric="peak-memory"),
    ],
    details={"gpt2/encode": detail("gpt2/encode", [1.0, 1.0, 4.0, 1.0])},
)


def names(page, table="#time"):
    return page.locator(f"{table} tbody tr:visible th").all_inner_texts()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_the_first_screen_has_the_answer_and_nothing_overflows(show, width, scheme):
    page = show(full_size(), width, color_scheme=scheme)
    expect(page.get_by_text("Failed", exact=True)).to_be_in_viewport()
    expect(page.locator(".worst")).to_be_in_viewport(ratio=1)
    assert page.locator(".forest li.regressed").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("width", [1280, 360])
def test_a_dot_lies_in_its_own_lane_and_under_its_tick(show, width):
    page = show(comparison([row("slow", 1.1, "regressed"), row("level"), row("flat")]), width)
    dot = page.locator('.forest path[style*="--bad"]').last
    x, y = dot.evaluate("path => { const box = path.getBoundingClientRect(); return [box.x, box.y] }")
    tick = page.locator(".forest .axis").get_by_text("+10%").bounding_box()
    lane = page.locator(".forest li.regressed").bounding_box()
    assert x == pytest.approx(tick["x"] + tick["width"] / 2, abs=1.5)
    assert y == pytest.approx(lane["y"] + lane["height"] / 2, abs=1.5)


def test_plots_follow_the_theme(show):
    stroke = "path => getComputedStyle(path).stroke"
    pages = [show(SMALL, color_scheme=scheme) for scheme in ("light", "dark")]
    assert len({page.locator(".forest path").last.evaluate(stroke) for page in pages}) == 2


def test_columns_sort_by_value_from_the_keyboard(show):
    page = show(SMALL)
    page.locator("#time").get_by_role("button", name="Change").press("Enter")
    assert names(page) == ["gpt2/encode", "bert/encode", "bert/decode", "bert/load"]
    page.keyboard.press("Space")
    assert names(page) == ["bert/decode", "bert/encode", "gpt2/encode", "bert/load"]
    page.locator("#time").get_by_role("button", name="Base").click()
    assert names(page)[0] == "bert/encode"
    page.locator("#time").get_by_role("button", name="Case").click()
    assert names(page) == sorted(names(page))


def test_the_filter_narrows_every_table_and_the_cases(show):
    page = show(SMALL)
    page.get_by_role("searchbox").fill("ENCODE bert")
    assert names(page) == page.locator("#cases .name:visible").all_inner_texts() == ["bert/encode"]
    page.get_by_role("button", name="Memory").click()
    assert (names(page), names(page, "#memory")) == ([], ["bert/encode"])
    page.get_by_label("Hide unchanged").check()
    expect(page.get_by_role("status")).to_have_text("No case matches.")


def test_a_name_opens_its_case_again_and_again(show):
    page = show(SMALL)
    for _ in range(2):
        page.locator(".forest").get_by_role("link", name="bert/decode").press("Enter")
        expect(page.locator("#case-2 .chart svg")).to_be_in_viewport()
        page.keyboard.press("Enter")
        expect(page.locator("#case-2 .chart svg")).to_be_hidden()


def test_a_slow_case_quotes_its_worst_input_and_copies_its_command(show):
    page = show(SMALL, fragment="#case-1", permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator(".quoted li").first).to_contain_text(
        "×4.00 on inputs 21 to 30, such as a line of text 2"
    )
    assert page.locator("#case-1 .chart svg").last.bounding_box()["width"] > 300
    page.locator("#case-1").get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert (
        page.evaluate("navigator.clipboard.readText()") == "harness compare main topic --filter gpt2/encode"
    )


def test_the_part_of_an_output_that_differs_is_marked(show):
    page = show(comparison([changed_output("bert/decode")]))
    assert page.locator("mark:visible").all_inner_texts() == ["22", "47"]


def test_where_two_long_outputs_were_cut_is_not_marked(show):
    page = show(comparison([changed_output("a", base="so it is, we say…", head="so is, we say of…")]))
    assert [text.strip() for text in page.locator("mark").all_text_contents() if text] == ["it"]


def test_a_failed_build_is_summed_up_by_its_error(show):
    log = "Compiling\nerror[E0425]: no value `x`\nThe process exited with status 1."
    expect(show(comparison([failure("a", log)])).locator("#faults .gist")).to_have_text(log.split("\n")[1])


def test_every_table_shows_without_scripts(show):
    page = show(SMALL, java_script_enabled=False)
    assert (len(names(page)), len(names(page, "#memory"))) == (4, 1)


def test_users_text_stays_text(show):
    page = show(awkward(), 360)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.locator("img").count() == 0
    for place in ("h1", "#faults .name", ".forest .label", "#other th", ".quoted pre", ".command pre"):
        shown = " ".join(page.locator(place).all_text_contents())
        assert [text for text in AWKWARD if text not in shown] == [], place
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(("status", "word"), [(0, "Passed"), (1, "Failed"), (2, "Undecided")])
def test_the_outcome_is_the_exit_status(show, status, word):
    expect(show(comparison([], status)).locator(".outcome strong")).to_have_text(word)


def test_the_largest_run_fits_in_two_megabytes():
    assert len(render_html(full_size(regressed=55)).encode()) < 2_000_000


def test_one_failed_build_shows_its_log_once():
    log = "warning\n" * 2000 + "error: the cause"
    page = render_html(comparison([failure(f"case-{index}", log) for index in range(55)]))
    assert page.count("warning\nerror: the cause") == 1


def test_thousands_of_imported_rows_are_all_listed():
    page = render_html(comparison([row(f"Bench{index}", 1.5, "regressed") for index in range(3000)]))
    assert page.count('<th scope="row"><a ') == 3000
    assert "2700 more rows are only in the tables" in page


def test_extreme_figures_and_unprintable_names_render(show):
    rows = [
        Row(name="leak", metric="retained-memory", unit="byte", base=0, head=5e6, verdict="regressed"),
        row("gone\x00\ud800\u202e", 0.0, "improved", interval=None),
        row("wild", 1.0, "inconclusive", interval=(0.0, math.inf), round_ratios=[1e-9, 1e9]),
    ]
    page = show(comparison(rows))
    assert page.locator(".forest .change").all_inner_texts() == ["from 0", "-100.0%", "+0.0%"]
    assert "gone\\x00\\ud800\\u202e" in page.locator(".forest .label").all_inner_texts()
    assert names(page, "#memory") == ["leak"]  # the table with the regression comes up first


def test_a_huge_table_keeps_its_worst_rows_and_says_so():
    page = render_html(comparison([row("slow", 1.5, "regressed"), *(row(f"c{n}") for n in range(6000))]))
    assert page.count('<tr class="regressed"><th scope="row"><a ') == 1
    assert page.count('<tr class="unchanged"><th scope="row"><a ') == 4999
    assert "the worst 5,000 rows" in page
