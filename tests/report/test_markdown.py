import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import structs
from report_samples import AWKWARD, awkward, changed_output, comparison, failure, full_size, markdown_of, row

from harness.errors import HarnessError

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def texts(markdown, *kinds):
    blocks = PARSER.parse(markdown)
    tokens = [*blocks, *(child for block in blocks for child in block.children or [])]
    return [token.content for token in tokens if token.type in kinds]


def test_users_text_is_only_ever_code():
    markdown = markdown_of(awkward())
    assert set(AWKWARD) <= set(texts(markdown, "code_inline"))
    assert texts(markdown, "html_inline", "link_open", "image", "em_open", "s_open") == []
    assert all(re.match("</?details>", block) for block in texts(markdown, "html_block"))
    # GitHub finds mentions, issues, emoji, mathematics and addresses in any text outside code.
    assert not re.search(r"[@#$]|:\w+:|www\.|GH-", " ".join(texts(markdown, "text")))


@given(st.text("`|\\*_<>[]!@$&a \n", min_size=1).filter(lambda name: name == name.strip()))
def test_any_name_fills_exactly_its_own_cell(name):
    markdown = markdown_of(comparison([row(name, 1.5, "regressed")]))
    assert texts(markdown, "code_inline") == [name.replace("\n", "\\n")] * 2
    assert "▲ regressed" in texts(markdown, "text")


def test_a_log_cannot_close_its_fence():
    log = "```\n@everyone\n````\n# heading"
    assert texts(markdown_of(comparison([failure("a", log)])), "fence") == [log + "\n"]


def test_the_differing_output_is_quoted():
    markdown = markdown_of(comparison([changed_output("bert/decode")]))
    assert "3 of 1,200 inputs" in markdown
    assert texts(markdown, "fence") == ['input  "it\'s"\nbase   [1, 22, 3]\nhead   [1, 47, 3]\n']


@pytest.mark.parametrize("limit", [2200, 3000, 9000])
def test_cutting_keeps_the_regressions_wherever_they_are(limit):
    whole = full_size(regressed=8)
    whole.rows.reverse()
    markdown = markdown_of(whole, limit)
    assert limit - 150 < len(markdown.encode()) <= limit
    assert markdown.count("▲ regressed") == 10
    assert markdown.count("<details>") == markdown.count("</details>")
    assert "Cut to fit" in markdown


def test_an_accepted_change_shows_but_gives_way_to_one_that_blocks():
    rows = [row(f"meant-{index}", 2.0, "regressed", accepted=True) for index in range(50)]
    markdown = markdown_of(comparison([*rows, row("blocker", 1.03, "regressed")]), 800)
    assert "`blocker`" in markdown
    assert "regressed (accepted)" in markdown


def test_only_findings_and_suspects_are_unfolded():
    rows = [
        row("suspect", 1.04, "inconclusive", suspect=True),
        row("unsure", 1.0, "inconclusive", could_hide=0.05),
        row("faster", 0.9, "improved"),
    ]
    shown, folded = markdown_of(comparison(rows, 2)).split("<details>")
    assert texts(shown, "code_inline") == ["suspect", "suspect", "faster"]
    assert "may be 5.0% worse" in folded


def test_a_report_that_fits_is_not_cut():
    whole = markdown_of(full_size())
    assert markdown_of(full_size(), len(whole.encode())) == whole
    assert "Cut to fit" not in whole


def test_a_limit_too_small_for_the_headline_is_an_error():
    with pytest.raises(HarnessError, match="longer than 10 bytes"):
        markdown_of(full_size(), 10)


def test_fields_with_one_cause_are_quoted_once():
    row = changed_output("bert/fields")
    fields = ("word_ids", "overflowing.word_ids", "saved file: /a", "saved file: /b")
    first, *others = (structs.replace(row.difference, field=field) for field in fields)
    row.difference = structs.replace(first, others=tuple(others))
    quoted = texts(markdown_of(comparison([row])), "fence")
    assert [text.partition("\n")[0] for text in quoted] == ["field  word_ids", "field  saved file: /a"]
