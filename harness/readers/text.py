"""From a file to the text that the tool printed, without what terminals and CI logs add."""

import gzip
import json
import re
import zlib
from pathlib import Path

from harness.errors import HarnessError
from harness.readers.limits import MAX_BYTES, TooLarge, check_lines
from harness.readers.prefixes import without_prefixes

_GZIP_MAGIC = b"\x1f\x8b"
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)")
_CLOCK = re.compile(r":\d\d:\d\d")
_TIMESTAMP = re.compile(
    r"""\n(?:[^\t\n]{1,200}\t[^\t\n]{1,200}\t)?   # `gh run view --log` puts the job and step first
    \[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?
    (?:\ \d\d[OE]\+?)?                            # GitLab's stream marker
    (?:[ \t]|(?=\n))""",
    re.VERBOSE,
)
_QUOTE = re.compile(r"\n(?:> ?)+")


def load_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
            data = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HarnessError(f"{path} is a damaged gzip file ({error}). Download or record it again.") from None
    except OSError as error:
        raise HarnessError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None
    if len(data) > MAX_BYTES:
        raise TooLarge(MAX_BYTES // 2**20, "MiB")
    return data.decode(json.detect_encoding(data), errors="replace")


def clean(text: str) -> str:
    """The same lines, less colour codes, timestamps, quote marks and a runner's prefixes."""
    check_lines(text)
    # Patterns that start with a literal newline are searched many times faster than those with `^`.
    text = "\n" + text.replace("\ufeff", "").replace("\xa0", " ")
    text = re.sub(r"\r\r?\n?", "\n", text)
    text = _ESCAPE.sub("", text)
    if _CLOCK.search(text):
        text = _TIMESTAMP.sub("\n", text)
    return without_prefixes(_QUOTE.sub("\n", text))[1:]
