"""What a report says, in every format that says it."""

import html
import json
import re

import click
import pytest
from made_up_runs import CALM, WIDE, board, case, judged

from harness.github.messages import summary
from harness.interface import output
from harness.leaderboard import formats
from harness.render import numbers
from harness.render.markdown_text import code
from harness.runs.model import Case, Difference, Outcome, Series

SLOW = [3 * ratio for ratio in CALM]
SUSPECT = [1.0, 1.6, 1.1, 1.5]
HIDDEN = Difference(
    input="a\u200b\u00a0\u2126\u1161", base="1", head="2\ufeff", differing=1, total=2, field="id\u200d"
)


def words(text, format_):
    if format_ == "html":
        text = html.unescape(re.sub(r"(?s)<(head|script)>.*?</\1>|<[^>]*>", "", text.replace("<pre>", " ")))
    return " ".join(re.sub("```text|[`*]", "", click.unstyle(text)).split())


@pytest.fixture(params=[*output.LAYOUTS, "html"])
def said(request):
    def read(result):
        render = formats.render if result.run.leaderboard else output.render
        return words(render(result, request.param), request.param)

    return read


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text)


def hungry(one, base=5e6, head=9e6):
    one.series.append(Series(metric="peak-memory", unit="byte", values=[[base] * 4, [head] * 4]))
    return one


def test_the_decision_comes_first_then_the_worst_then_what_to_do(said):
    text = said(
        judged(case(name="calm"), case([1.5 * r for r in CALM], name="bad"), case(SLOW, name="worst"))
    )
    top = text.partition("To repeat")[0]
    assert in_order(top, "Failed", "Of 3 cases, 2 got slower.", "regressed: worst", "time ×3.00 [×")
    assert "calm" not in top and "bad" not in top
    assert in_order(text, "To repeat", "harness explain base head --filter worst", "--accept", "calm")


@pytest.mark.parametrize(
    ("other", "fields", "reason", "step"),
    [
        (
            case(SUSPECT),
            {},
            "4 rounds could not tell",
            "alone: harness compare base head --filter case To see",
        ),
        (
            case(WIDE),
            {"options": ["--budget", "5s"]},
            "could not tell",
            "no --budget: harness compare base head --filter",
        ),
        (case([]), {}, "Measuring ended before", "compare again: harness compare base head"),
        (case(SUSPECT), {"paired": False}, "4 samples could not tell", "record more samples"),
        (case([2.0]), {"paired": False}, "one value and no spread", "remove that cause"),
    ],
)
def test_an_undecided_run_gives_the_reason_and_a_next_step(said, other, fields, reason, step):
    comparison = judged(case(name="calm"), other, **fields)
    assert in_order(said(comparison), "Undecided", ": case", reason, "To get a verdict", step)
    assert "--budget 5s" not in str(json.loads(output.render(comparison, "json"))["next_steps"])


def test_a_run_in_which_nothing_worked_says_why(said):
    broken = Case(name="case", outcomes=[Outcome("failed", "ValueError: no model")] * 2)
    assert in_order(said(judged(broken)), "Undecided", "broken: case", "no model", "To get a verdict, mend")


def test_an_undecided_gain_does_not_read_as_a_pass(said):
    text = said(judged(case([0.92, 0.99, 0.94, 0.96])))
    assert in_order(text, "Undecided", "not settled, may be", "better", "To get a verdict")
    assert "no worse" not in text.lower()


def test_a_case_counts_once():
    cases = (
        hungry(case(SLOW, name="a")),
        hungry(case(SLOW, name="b", difference=HIDDEN)),
        hungry(case(name="c")),
    )
    assert (
        judged(*cases).headline
        == "Of 3 cases, 1 changed output, 1 got slower and hungrier and 1 got hungrier."
    )
    faster = case([ratio / 2 for ratio in CALM], unseen={"allocations": "Not counted."})
    assert judged(faster).headline == "Nothing regressed in 1 case; 1 improved."


def test_advice_that_cannot_help_is_left_out(said):
    crashed = judged(case(SLOW, name="slow"), case(head="failed"))
    assert "intended" not in said(crashed) + summary(crashed)
    fell = case([ratio / 3 for ratio in CALM])
    fell.series[0].metric, fell.series[0].assumed = "score", True
    assert "more samples" not in said(judged(fell, paired=False))
    assert "harness " not in said(judged(case(SLOW), paired=False))
    assert "To " not in said(judged(case(SLOW), accepted=["*"]))
    assert "--filter" not in said(judged(Case(name="(the rest)", outcomes=[Outcome("unreached")] * 2)))


def test_a_pull_request_is_told_of_its_label_and_its_commit():
    text = summary(judged(case(SLOW)))
    assert in_order(words(text, "markdown"), "label harness-accept", "git fetch origin head", "| case |")
    assert "--accept" not in text


def test_bisect_follows_the_metric_that_regressed(said):
    assert "harness bisect base head --filter case --metric peak-memory" in said(judged(hungry(case())))


@pytest.mark.parametrize(
    ("bounds", "ratio", "written"),
    [
        ((1.86, 2.5), 2.2, "[×1.86, ×2.50]"),
        ((1.5, 2.5), 1.9, "[+50.0%, +150.0%]"),
        ((0.46, 0.59), None, "[-54.0%, -41.0%]"),
        ((0.2, 1.1), 0.4, "[÷5.00, ×1.10]"),
        ((0.0, float("inf")), 1.0, "[-100.0%, ∞]"),
    ],
)
def test_both_ends_of_an_interval_are_written_like_its_change(bounds, ratio, written):
    assert numbers.interval(bounds, ratio) == written


def test_growth_from_zero_is_the_worst(said):
    text = said(judged(case(SLOW, name="slow"), hungry(case(name="leak"), base=0.0)))
    assert in_order(text.partition("To repeat")[0], "regressed: leak", "peak-memory from 0")


@pytest.mark.parametrize(
    ("result", "command"),
    [
        (
            judged(case(name="a", difference=HIDDEN), case(SLOW, name="b")),
            "harness compare base head --filter a",
        ),
        (board(difference=HIDDEN), "harness run --engine tokenizers==0.22.1 --filter gpt2/encode"),
    ],
)
def test_a_difference_is_visible_and_has_its_command_beside_it(said, result, command):
    text = said(result)
    assert not set(text) & set("\u200b\u200d\u2126\u1161\ufeff")
    assert "a\\u200b\\xa0\\u2126\\u1161" in text
    assert re.search(rf"2\\ufeff {re.escape(command)}(?! --filter)", text)


def test_a_long_name_keeps_both_ends():
    assert re.fullmatch("`start-x+…x+-end`", code(f"start-{'x' * 400}-end"))


def test_a_long_note_is_folded():
    note = "Dependencies differ: " + ", ".join(f"crate-{n} (crate) 1.0 → 2.0" for n in range(20))
    comparison = judged(case(), notes=[note])
    shown, _, folded = output.render(comparison, "markdown").partition("<details>")
    assert "crate-10" not in shown + output.render(comparison, "text")
    assert note in folded


def test_a_run_that_needed_no_measuring_passes_for_its_reason(said):
    comparison = judged(notes=["Nothing differs under src."])
    text = said(comparison)
    assert (comparison.exit_status, comparison.headline) == (0, "Nothing differs under src.")
    assert "Passed" in text and text.count("Nothing") == 1


def test_a_long_report_ends_with_its_decision_too():
    text = click.unstyle(output.render(judged(*(case(SLOW, name=f"c{n}") for n in range(30))), "text"))
    assert text.splitlines()[0] == text.splitlines()[-1] == "Failed. Of 30 cases, 30 got slower."


@pytest.mark.parametrize(("samples", "firm"), [([1.0], False), ([0.2, 3.0, 0.3, 4.0], False), (CALM, True)])
def test_a_leaderboard_warns_of_weak_ranks_and_of_the_model(said, samples, firm):
    text = said(board(samples))
    assert bool(in_order(text, "Provisional", "Do not rely on the ranks in 1 case", "--budget")) != firm
    assert "leave out the loaded model" in text
