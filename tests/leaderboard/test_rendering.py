"""Users' text stays text in every format."""

import csv
import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from harness.leaderboard.formats import render
from harness.leaderboard.judge import leaderboard_of
from harness.runs.model import Case, Check, Difference, Outcome, Run, Series, Side

MARKUP = "=1|<blink>$x$</blink> `a` [b](c)\x1b[2J"


@pytest.fixture
def board():
    difference = Difference(input=MARKUP, base="[1]", head=f"```\n{MARKUP}", differing=1, total=2)
    case = Case(
        name=MARKUP,
        outcomes=[Outcome(), Outcome(), Outcome("failed", MARKUP)],
        series=[Series(metric="time", unit="second", values=[[2e-6] * 4, [1e-6] * 4, []])],
        checks=[Check(), Check(difference=difference), Check()],
        cache="warm",
        work=50,
        work_unit="byte",
    )
    sides = [Side(label=f"{MARKUP}{n}", kind="engine", packages={MARKUP: "1"}) for n in range(3)]
    return leaderboard_of(Run(paired=False, leaderboard=True, sides=sides, cases=[case], notes=[MARKUP]))


def tags_and_text(page):
    tags, words, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = words.append
    parser.feed(page)
    return tags, "".join(words)


def test_page(board):
    tags, words = tags_and_text(render(board, "html"))
    assert "blink" not in tags and tags.count("svg") == 2
    assert "<blink>$x$</blink>" in words and "25.0MB/s" in words


def test_markdown(board):
    tags, words = tags_and_text(MarkdownIt().enable("table").render(render(board, "markdown")))
    assert not {"blink", "a"} & set(tags)
    assert tags.count("td") == 2 * tags.count("th") == 10
    assert "=1|<blink>$x$</blink> `a` [b](c)\\x1b[2J0" in words


def test_csv(board):
    rows = list(csv.DictReader(io.StringIO(render(board, "csv"))))
    assert [row["status"] for row in rows] == ["ranked", "differs", "failed"]
    assert float(rows[0]["bytes_per_second"]) == pytest.approx(25e6)
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_terminal(board):
    shown = render(board, "text")
    assert "\x1b[2J" not in shown and "1 result failed" in shown
