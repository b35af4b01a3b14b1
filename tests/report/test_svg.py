import re

from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from harness.render.html.scale import RatioScale
from harness.render.html.svg import COLOURS, figure_to_svg


def chart(title):
    figure = Figure()
    axes = figure.subplots()
    axes.plot([1, 2], "o-", color=COLOURS["bad"])
    axes.set_title(title, parse_math=False)
    return figure_to_svg(figure, title)


def test_figures_on_one_page_share_no_ids_and_keep_their_links():
    page = chart("one") + chart("two")
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids)) > 0
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', page)) == set(ids)


def test_colours_become_variables_but_text_is_left_alone():
    svg = chart(f"$x$ <b> {COLOURS['bad']}")
    assert "stroke: var(--bad)" in svg
    assert f">$x$ &lt;b&gt; {COLOURS['bad']}</text>" in svg
    assert "<style" not in svg


@given(st.lists(st.floats(1e-4, 1e4), min_size=1))
def test_a_scale_keeps_order_and_holds_every_ratio(ratios):
    scale = RatioScale(ratios)
    positions = [scale.position(ratio) for ratio in sorted(ratios)]
    assert positions == sorted(positions)
    assert positions[0] > 0 and positions[-1] < 1
