"""Profiles as text and JSON."""

from collections.abc import Sequence

from msgspec import structs

from harness.comparison.follow_up import FollowUp
from harness.comparison.model import Comparison, Row
from harness.explain.model import Gain, Profile
from harness.render import numbers, wording
from harness.render.json import as_json
from harness.render.terminal import paragraphs
from harness.render.wording import describe_row

SCHEMA = 1
_LISTED = 10


def gain_share(gain: Gain) -> str:
    return "" if gain.share is None else numbers.change(1 + gain.share, beside=1.0)


def basis(profile: Profile) -> str:
    totals = " → ".join(numbers.quantity(total, profile.unit) for total in (profile.base, profile.head))
    if profile.samples is None:
        return f"{totals}, from traced allocations"
    return f"{totals} a call, from {profile.samples[0]:,} and {profile.samples[1]:,} samples"


def explanation_text(comparison: Comparison, profiles: Sequence[Profile]) -> str:
    rows = {(row.name, row.metric): row for row in comparison.rows}
    profiled = [(profile, rows[profile.name, profile.metric]) for profile in profiles]
    profiled.sort(key=lambda pair: pair[1].verdict != "regressed")
    (worst, row), *_ = profiled
    first, *others = (_table(*pair) for pair in profiled)
    blocks = [[_headline(worst, row)], first, _next_step(comparison, row), *others, comparison.notes]
    return wording.printable(paragraphs(blocks))


def _headline(profile: Profile, row: Row) -> str:
    if row.verdict != "regressed":
        return "No profiled case was shown to be worse, so the gains below may mean nothing."
    if not (profile.functions and profile.functions[0].certain):
        return f"{row.name} regressed in {row.metric}, and no function gained more than noise could explain."
    return f"{row.name} regressed in {row.metric}, and {profile.functions[0].function} gained the most."


def _table(profile: Profile, row: Row) -> list[str]:
    lines = [f"{describe_row(row)} {row.verdict}", basis(profile)]
    if profile.functions:
        lines += ["", f"{'gain':>9} {'of total':>8} {'base':>8} {'head':>8}  function"]
    for gain in profile.functions[:_LISTED]:
        gained, base, head = (numbers.quantity(x, profile.unit) for x in (gain.gain, gain.base, gain.head))
        about = [gain.file, gain.caller and f"from {gain.caller}", "" if gain.certain else "within noise"]
        place = f"  ({', '.join(filter(None, about))})" if any(about) else ""
        lines.append(f"{'+' + gained:>9} {gain_share(gain):>8} {base:>8} {head:>8}  {gain.function}{place}")
    return lines + profile.notes


def _next_step(comparison: Comparison, row: Row) -> list[str]:
    if row.verdict != "regressed":
        return ["Next: check the sides and --filter, or raise --budget."]
    run = comparison.run
    follow_up = FollowUp(run.sides[0].label, run.sides[-1].label, row.name, row.metric, run.options)
    if "bisect" in comparison.details[row.name].commands:
        return ["Next, find the commit or release:", f"  {follow_up.bisect()}"]
    return ["Next, measure it again after a change:", f"  {follow_up.compare()}"]


def explanation_json(comparison: Comparison, profiles: Sequence[Profile]) -> str:
    listed = [{name: part for name, part in structs.asdict(p).items() if name != "flame"} for p in profiles]
    document = {"schema": SCHEMA, "verdict": comparison.verdict, "profiles": listed}
    return as_json(document | {"notes": comparison.notes, "cases": comparison.rows})
