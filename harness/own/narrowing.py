"""Leaving out of the first run the benchmarks that no `--filter` can match."""

import re
from collections.abc import Sequence

from harness.own.program import Program
from harness.rounds.budget import Budget

Programs = dict[str, list[Program | None]]  # by label, one a side


def narrowed(programs: Programs, filters: Sequence[str], budget: Budget) -> Programs:
    """Only a filter's start can rule a listed name out: the case may add a level or a package to it."""
    starts = [re.split(r"[*?\[]", glob)[0] for glob in filters]
    if not starts or not all(starts):
        return programs
    result = dict(programs)
    met = set[str]()
    for label, sides in programs.items():
        listings = [program.listed(budget) for program in sides if program]
        if not all(listings):
            continue
        pairs = [
            (name, start)
            for name in dict.fromkeys(name for listing in listings for name in listing)
            for start in starts
            if name.startswith(start) or start.startswith(name)
        ]
        met.update(start for _, start in pairs)
        result[label] = [program and program.narrowed([name for name, _ in pairs]) for program in sides]
    # A filter that matches nothing is best answered with all the names at hand.
    return result if met >= set(starts) else programs
