"""Telling a build that this machine spoilt from one that the side's own code broke.

A revision that does not build is a finding: it fails a pull request, and history records it for good.
"""

import re

from harness.errors import HarnessError
from harness.runs.model import Side
from harness.system.children import CommandFailed
from harness.system.redaction import without_environment

# What the shell, uv, Cargo, Go, the C compilers and curl print, and the remedy.
_SIGNS = {
    r"No space left on device|Disk quota exceeded": (
        "The disk is full. Free some space, as `harness cache clear` does."
    ),
    r"(ended by signal|signal:) (1|2|9|15|killed|terminated)\b|status (130|137|143)\.$|Killed signal": (
        "The {task} was killed, perhaps for lack of memory. Run again."
    ),
    r"Failed to (fetch|download(?! and build)|read from zip)|error sending request|error reading a body"
    r"|network timeout|could not be queried|network (connectivity is|was) disabled"
    r"|(Could not|Couldn't) resolve host|dial tcp": "A download failed. Check the network, and run again.",
}
_QUOTED_SOURCE = re.compile(r"^ *\d+ \|.*", re.MULTILINE)


class Accident(HarnessError):
    pass


def build_failure(side: Side, error: CommandFailed) -> str:
    """The log of a build that the side is to blame for. Any other is an error."""
    log = without_environment(str(error))
    # A named engine is never blamed, and must not stop the rest of a leaderboard.
    if side.kind != "engine" and (remedy := accident_in(log, "build")):
        raise Accident(f"{side.label} could not be built here:\n{log}\n{remedy}")
    return f"{side.label} did not build:\n{log}"


def accident_in(log: str, task: str) -> str:
    """The remedy, if the log shows one."""
    log = _QUOTED_SOURCE.sub("", log)
    remedies = (remedy for signs, remedy in _SIGNS.items() if re.search(signs, log, re.IGNORECASE))
    return next(remedies, "").format(task=task)
