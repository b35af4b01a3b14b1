"""Profiles as text and JSON."""

from collections.abc import Sequence

from msgspec import structs

from harness.bisect.report import describe_row
from harness.comparison.model import Comparison
from harness.explain.model import Gain, Profile
from harness.render import numbers, wording
from harness.render.json import as_json

SCHEMA = 1
_LISTED = 10


def gain_share(gain: Gain) -> str:
    return "" if gain.share is None else numbers.change(1 + gain.share)


def basis(profile: Profile) -> str:
    totals = " → ".join(numbers.quantity(total, profile.unit) for total in (profile.base, profile.head))
    if profile.samples is None:
        return f"{totals}, from traced allocations"
    return f"{totals} a call, from {profile.samples[0]:,} and {profile.samples[1]:,} samples"


def explanation_text(comparison: Comparison, profiles: Sequence[Profile]) -> str:
    rows = {(row.name, row.metric): row for row in comparison.rows}
    lines = []
    for profile in profiles:
        row = rows[profile.name, profile.metric]
        lines += [f"{describe_row(row)} {row.verdict}", basis(profile), ""]
        if profile.functions:
            lines.append(f"{'gain':>9} {'of total':>8} {'base':>8} {'head':>8}  function")
        for gain in profile.functions[:_LISTED]:
            gained, base, head = (
                numbers.quantity(x, profile.unit) for x in (gain.gain, gain.base, gain.head)
            )
            about = [gain.file, gain.caller and f"from {gain.caller}", "" if gain.certain else "within noise"]
            place = f"  ({', '.join(filter(None, about))})" if any(about) else ""
            lines.append(
                f"{'+' + gained:>9} {gain_share(gain):>8} {base:>8} {head:>8}  {gain.function}{place}"
            )
        lines += [*profile.notes, ""]
    return wording.printable("\n".join(lines + comparison.notes).rstrip()) + "\n"


def explanation_json(comparison: Comparison, profiles: Sequence[Profile]) -> str:
    listed = [{name: part for name, part in structs.asdict(p).items() if name != "flame"} for p in profiles]
    document = {"schema": SCHEMA, "verdict": comparison.verdict, "profiles": listed}
    return as_json(document | {"notes": comparison.notes, "cases": comparison.rows})
