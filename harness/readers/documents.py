"""The JSON documents in a log, as tools and their surroundings leave them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from harness.readers.limits import check_json
from harness.readers.recorder import FormatError

_DECODER = json.JSONDecoder(strict=False)
_START = re.compile(r'\n[ \t]*+(?=\{\s*+")|(?=\{\n\s*+"context": \{)')
_SURROGATE = re.compile(r"\\u[dD]")
# How C libraries print a number that is not finite. Python's decoder knows only NaN and Infinity.
_NOT_FINITE = re.compile(r'":[ \t]*[-+]?(?i:inf|nan(?:\(\w{0,9}\))?|1\.#[\w+]{1,30})(?=[ \t]*[,}\n])')
_GOOGLE_START = re.compile(r'\{\s*+"context":(?s:(?!"context":).)*?"benchmarks": \[')
_GOOGLE_STEP = re.compile(
    r'(?P<entry>\{\s*+"name":)|(?:\n[ \t]*+|(?<=[}[])[ \t]*+)\]\s*+\}|(?P<stray>"(?:real_time|context)":)'
)


def documents(text: str) -> Iterator[dict[str, Any]]:
    """Each object that starts a line, so that prose around it and appended runs do no harm."""
    check_json(text)
    text = _NOT_FINITE.sub('": NaN', "\n" + text)
    end = 0
    while start := _START.search(text, end):
        try:
            document, end = _document(text, start.end())
        except RecursionError:
            raise FormatError("its JSON is nested hundreds of levels deep, which no tool's is") from None
        except json.JSONDecodeError as error:
            raise FormatError(
                f"its JSON is cut short or damaged at line {error.lineno - 1} ({error.msg})"
            ) from None
        except ValueError:
            raise FormatError("its JSON holds a number with thousands of digits") from None
        if _SURROGATE.search(text, start.end(), end):
            # Half of a surrogate pair is valid JSON, but can be neither stored nor printed.
            document = json.loads(json.dumps(document, ensure_ascii=False).encode(errors="replace"))
        yield document


def _document(text: str, start: int) -> tuple[Any, int]:
    """Google Benchmark prints each entry when it has it, so all that the program logs lands between them."""
    if opening := _GOOGLE_START.match(text, start):
        entries: list[Any] = []
        at = opening.end()
        # What is passed over must hold no result, as it would in a file that is laid out otherwise.
        while (step := _GOOGLE_STEP.search(text, at)) and not step["stray"]:
            if not step["entry"]:
                return {"benchmarks": entries}, step.end()
            entry, at = _DECODER.raw_decode(text, step.start())
            entries.append(entry)
    return _DECODER.raw_decode(text, start)
