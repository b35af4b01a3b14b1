"""Telling a build that this machine spoilt from one that the side's own code broke.

A revision that does not build is a finding: it fails a pull request, and history records it for good.
"""

import re

from harness.errors import HarnessError

# What the shell, uv, Cargo, Go, the C compilers and curl print, and the remedy.
_SIGNS = {
    r"No space left on device|Disk quota exceeded": (
        "The disk is full. Free some space, as `harness cache clear` does."
    ),
    r"(ended by signal|signal:) (1|2|9|15|killed|terminated)\b|status (130|137|143)\.$|Killed signal": (
        "The build was killed, perhaps for lack of memory. Run again."
    ),
    r"Failed to (fetch|download(?! and build)|read from zip)|error sending request|error reading a body"
    r"|network timeout|could not be queried|network (connectivity is|was) disabled"
    r"|(Could not|Couldn't) resolve host|dial tcp": "A download failed. Check the network, and run again.",
}


def refuse_accident(label: str, log: str) -> None:
    for signs, remedy in _SIGNS.items():
        if re.search(signs, log, re.IGNORECASE):
            raise HarnessError(f"{label} could not be built here:\n{log}\n{remedy}")
