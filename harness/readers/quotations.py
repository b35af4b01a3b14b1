"""Sentences that quote a result, in any tool's format. Read as results, they add benchmarks and samples."""

import re
from collections import defaultdict
from typing import NamedTuple

# The end of a name, and the first figures after it.
_RESULT = re.compile(
    r"""(?<![^\s`"'“(*])[^\s`"'“(*]++\s++(
    \d++\s++[\d.]++\sns/op | time:\s++\[[^\]]{1,100}\] | \.\.\.\sbench:\s++[\d,.]++
    | [\d.]++\s[num]?s\s++[\d.]++\s[num]?s\s++\d++)""",
    re.VERBOSE,
)
_WORD = re.compile(r"(?<!\S)(?<!\d )[^\W\d]++[.,;:!?]?(?!\S)")  # after a number, it is a unit
_LONGEST_PROSE = 1_000_000  # people write nothing longer, and large logs are spared the search


class _Mention(NamedTuple):
    words_after: int
    before: int  # characters
    column: int  # at which the figures end
    line: int


def without_quotations(text: str) -> str:
    """Empties each line that has a result as code in a sentence, or repeats one with more around it."""
    if len(text) > _LONGEST_PROSE:
        return text
    lines = text.split("\n")
    mentions = defaultdict[tuple[str, ...], list[_Mention]](list)
    for at, line in enumerate(lines):
        if not (result := _RESULT.search(line)):
            continue
        before, after = line[: result.start()].strip(), line[result.end() :]
        if before.count("`") % 2 and "`" in after:
            if not (before.startswith("`") and after.rstrip().endswith("`")):
                lines[at] = ""
                continue
            lines[at] = line.strip().strip("`")
        mention = _Mention(len(_WORD.findall(after)), len(before), result.end(), at)
        mentions[tuple(result[0].split())].append(mention)
    for found in mentions.values():
        plain = min(found)
        for other in found:
            # A longer name, with the same figures in the same columns, is another row of the table.
            pushed = other.before > plain.before and other.column != plain.column
            if pushed or other.words_after > plain.words_after:
                lines[other.line] = ""
    return "\n".join(lines)
