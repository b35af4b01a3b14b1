"""Whether more of another tool's metric is better, as far as its name tells."""

import re
from functools import lru_cache

from harness.runs.model import ALL_METRICS, Direction

# The patterns below are searched in a name's words: in lower case, with a space on each side of each.
_WORD = re.compile(r"[A-Z]?[a-zµμ]+|[A-Z]+(?![a-z])|/")
_SECOND = r"(?:[pnuµμm]?s|[num]?secs?|(?:nano|micro|milli)?seconds?)"
_RATE = re.compile(
    rf" per (?:{_SECOND}|min|minute|hr?|hour) $|persec(?:ond)? $"
    r"| (?:throughput|bandwidth|[kmgt]?(?:flops|bps|hz)|[qrft]ps|iops) "
)
_WASTE = re.compile(
    r" (?:miss(?:es)?|err(?:ors?|s)?|fail\w*|faults?|retries|collisions?|drop(?:s|ped)?|timeouts?"
    r"|m?alloc\w*|gcs?|latency|wait|pauses?) "
)
# `tokens_sec` is likelier a rate than a time, so whole seconds count only above a line.
_RESOURCE = re.compile(
    r" (?:[pnuµμm]s|\w*seconds|(?:s|sec) per|time|duration|cycles?|cpb|instructions?|mem|memory|heap|rss) "
)
# Bytes a call are a cost. Bytes a token are how well a tokenizer compresses.
_SIZE = re.compile(r" (?:[kmg]i? ?)?(?:b|bytes?)(?: used)?(?: per (?:op|iter|iteration|call))? $")
_INVERSE = re.compile(r" (?:inv|inverse|reciprocal) ")
_GAIN = re.compile(r" (?:hits?|free|saved|savings?|avoided|reduction|speedup|efficiency|no|non) ")


@lru_cache(maxsize=1024)
def direction(name: str) -> Direction | None:
    """None where the name leaves it open, as `hit_rate`, `pieces` and `errors/s` do."""
    if name in ALL_METRICS:
        return "lower"
    words = f" {' '.join(_WORD.findall(name))} ".lower().replace("/", "per")
    amount = "".join(words.partition(" per ")[:2])
    if _INVERSE.search(words):
        return None
    if _RATE.search(words):
        # Faster code also wastes more in a second.
        return None if _WASTE.search(amount) else "higher"
    is_cost = _WASTE.search(amount) or _RESOURCE.search(amount) or _SIZE.search(words)
    return "lower" if is_cost and not _GAIN.search(words) else None
