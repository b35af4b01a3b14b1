"""Users' text inside GitHub's Markdown.

Backslashes do not stop mentions, issue links, emoji or mathematics. Only code spans and fences do.
"""

import re

from harness.render.wording import printable, shortened

_WORD = r"(?!.*(?:www\.|gh-\d))(?:[^\W_]|[-+×÷±%.,;/'()→…])+:?"
_END_OF_INTERVAL = r"\[?[-+×÷∞][\d.]*[%kMG]?\]?[,.]?"
_ORDINARY_WORD = re.compile(f"{_WORD}|{_END_OF_INTERVAL}", re.IGNORECASE)


def code(text: str) -> str:
    line = shortened(printable(text), 300).replace("\n", "\\n").replace("\t", "\\t")
    if not line.strip():
        return ""
    ticks = _more_ticks_than(line, 1)
    padding = " " if "`" in line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def cell(markdown: str) -> str:
    """A bar ends a table's cell even inside a code span."""
    return markdown.replace("|", "\\|")


def prose(sentence: str) -> str:
    """A sentence that may quote users' text: any word that could be markup becomes code."""
    words = shortened(sentence, 2000).split()
    return " ".join(word if _ORDINARY_WORD.fullmatch(word) else code(word) for word in words)


def fenced(text: str) -> str:
    ticks = _more_ticks_than(text, 3)
    return f"{ticks}text\n{printable(text)}\n{ticks}"


def _more_ticks_than(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
