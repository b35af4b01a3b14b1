"""A bisect as text."""

from harness.bisect.model import Bisection, BisectProbe
from harness.render import evidence, numbers, wording
from harness.render.wording import describe_row

_LISTED = 12


def describe_probe(probe: BisectProbe) -> str:
    if probe.share is None:
        found = f"skipped: {probe.reason}"
    elif probe.rounds:
        found = f"{numbers.change(probe.ratio)} {numbers.interval(probe.interval)} in {probe.rounds} rounds"
    else:
        found = probe.reason or ("bad" if probe.share else "good")
    return wording.printable(f"{probe.base} → {probe.head}  {found}")


def render_bisection(bisection: Bisection) -> str:
    candidates = bisection.candidates
    lines = [bisection.headline]
    lines += [f"  {candidate.id}  {candidate.subject}".rstrip() for candidate in candidates[:_LISTED]]
    if candidates[_LISTED:]:
        lines.append(f"  and {len(candidates) - _LISTED} more")
    lines.append("")
    for title, row in (("Between the ends", bisection.ends), ("Across this step", bisection.confirmation)):
        if row:
            lines.append(f"{title}  {describe_row(row)}")
    if bisection.confirmation and (difference := bisection.confirmation.difference):
        lines += [f"  {line}" for line in evidence.labelled(evidence.facts(difference))]
    lines += bisection.notes
    if bisection.commands:
        lines += ["", "Next:", *(f"  {command}" for command in bisection.commands.values())]
    for other in bisection.others:
        lines += ["", f"Also {describe_row(other.row)}", *(f"  {command}" for command in other.commands)]
    return wording.printable("\n".join(lines).rstrip()) + "\n"
