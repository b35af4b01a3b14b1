"""What a runner puts before each line that a program prints: CTest's `3: `, Compose's `bench-1  | `.

There are too many runners to list, so the prefix is learnt from lines whose start is known.
"""

import re
from itertools import islice

# One pattern each, as a search for a literal start is many times faster.
_OPENINGS = [
    re.compile(opening)
    for opening in (
        r"goos: \w+ *\n",
        r'\{"(?:Time|Action)":',
        r"running \d+ tests? *\n",
        r"Benchmarking .{1,1000}: Warming up",
        r"Timer precision: ",
        r"Benchmark +Time +CPU +Iterations",
        r'"(?:benchmarks|results)": \[ *\n',
        r"Test command: ",  # CTest's own
    )
]
_PREFIX = re.compile(r'\n[ \t]*([^\s"{][^\n"{]*?(?<=[:|\]>)\d]))[ \t]+\Z')
_CTEST = re.compile(r"\n(\d++:) .*+\n\1 ")  # shows even in an excerpt that has no opening line
_LONGEST = 200
_MOST_OPENINGS = 1000
_MOST_PREFIXES = 20


def without_prefixes(text: str) -> str:
    """`text` starts with a newline."""
    patterns: dict[str, None] = {}
    for opening in _OPENINGS:
        for found in islice(opening.finditer(text), _MOST_OPENINGS):
            if prefix := _PREFIX.search(text, max(found.start() - _LONGEST, 0), found.start()):
                patterns[_pattern(prefix[1])] = None
    if numbered := _CTEST.search(text):
        patterns[_pattern(numbered[1])] = None
    if not patterns:
        return text
    longest_first = sorted(islice(patterns, _MOST_PREFIXES), key=len, reverse=True)
    return re.sub(rf"\n[ \t]*+(?:{'|'.join(longest_first)})(?:[ \t]|(?=\n))", "\n", text)


def _pattern(prefix: str) -> str:
    """Its numbers, which count tests, steps or seconds, may differ from line to line."""
    parts = re.findall(r"\d+|\s+|.", prefix)
    return "".join(r"\d++" if p.isdecimal() else r"[ \t]++" if p.isspace() else re.escape(p) for p in parts)
