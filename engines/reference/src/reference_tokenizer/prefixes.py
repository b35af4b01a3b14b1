"""A trie, flattened into one dictionary."""

from __future__ import annotations

from typing import Final

# The text is no token, but the start of one.
PARTIAL: Final = -1
# No token starts with the text.
ABSENT: Final = -2


def prefix_table(ids: dict[str, int]) -> dict[str, int]:
    """Maps each token to its id, and every other prefix of a token to `PARTIAL`."""
    table = dict(ids)
    for token in ids:
        prefix = token[:-1]
        while prefix and prefix not in table:
            table[prefix] = PARTIAL
            prefix = prefix[:-1]
    return table
