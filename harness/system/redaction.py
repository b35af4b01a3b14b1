"""Taking secrets and environment values out of text, which is stored, and posted on pull requests."""

import hashlib
import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from urllib.parse import quote, unquote

from harness.system.secret_shapes import URL_USER, by_catalogue, by_general_rules

_MASK = "***"
_MASKED = re.compile(r"\*{3}([0-9a-f]{12})?")
_SHORTEST_SECRET = 8
_SHORTEST_SETTING = 6
_SECRET_NAME = re.compile(
    r"TOKEN(?!IZ)|SECRET|PASS(W|PHRASE)|CREDENTIAL|AUTH(?!OR(?!IZ))|KEY|COOKIE|WEBHOOK"
    r"|(^|_)(PAT|PASS|DSN)(_|$)|_PWD",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[A-Za-z0-9]{16,}")
_COMMIT = re.compile(r"[0-9a-f]{40}")

_Edit = tuple[int, int, str]  # a start, a stop, and what goes there
_settings: set[tuple[str, str]] = set()


def keep_private(variables: Mapping[str, str]) -> None:
    """These were set for a side, so they are in its environment and not in ours."""
    _settings.update(variables.items())


def public_url(url: str) -> str:
    return URL_USER.sub("://", url)


def without_environment(text: str) -> str:
    """For a log that is about to be cut, which could halve a secret. Quick enough for every round."""
    return _edited([text], [*_secrets(text), *_values(text)])[0]


def clean(texts: Sequence[str], *, logs: bool = False, names: bool = False) -> list[str]:
    """Without secrets. `logs` lose the values of variables too, and `names` that differ still do."""
    whole = "\n".join(texts)  # one search of much text is far quicker than many of little
    edits = [*_secrets(whole), *((*span, _MASK) for span in by_catalogue(whole, names))]
    return _edited(texts, [*edits, *(_values(whole) if logs else ())], tagged=names)


def _secrets(text: str) -> Iterator[_Edit]:
    yield from ((*span, _MASK) for span in by_general_rules(text))
    for secret in {form for name, value in _variables() for form in _secrets_in(name, value)}:
        if secret in text:
            yield from ((*found.span(), _MASK) for found in re.finditer(re.escape(secret), text))


def _values(text: str) -> Iterator[_Edit]:
    """A distinctive value gives way to its variable's name."""
    for name, value in _variables():
        if value and name in text:
            # As `env`, `export` and a printed dictionary list it.
            listed = rf"""(?<![^\s"']){re.escape(name)}(?:=["']?|["']: ?["'])({re.escape(value)})(?!\w)"""
            yield from ((*found.span(1), _MASK) for found in re.finditer(listed, text))
        for form in _forms(value) if _is_distinctive(name, value) else ():
            if form in text:
                alone = rf"(?<![\w/]){re.escape(form)}(?!\w)"
                pattern = re.escape(form) if (name, value) in _settings else alone
                yield from ((*found.span(), f"${name}") for found in re.finditer(pattern, text))


def _variables() -> list[tuple[str, str]]:
    return [*os.environ.items(), *sorted(_settings)]


def _is_distinctive(name: str, value: str) -> bool:
    if (name, value) in _settings:
        return len(value.strip()) >= _SHORTEST_SETTING
    # Paths, commits, words and short numbers are everywhere in a log, and tell what went wrong.
    return len(value) >= 10 and not (value.startswith("/") or value.isalpha() or _COMMIT.fullmatch(value))


def _secrets_in(name: str, value: str) -> Iterator[str]:
    found = [user.partition(":")[2] for user in URL_USER.findall(value)]
    if _SECRET_NAME.search(name) or _looks_random(value):
        found += value.splitlines()
    for secret in map(str.strip, found):
        if len(secret) >= _SHORTEST_SECRET:
            yield from _forms(secret)


def _forms(value: str) -> set[str]:
    return {value, unquote(value), quote(os.fsencode(value), safe=""), repr(value)[1:-1]}


def _looks_random(value: str) -> bool:
    """Letters and digits alternate in a token, and hardly do in a name. A commit's hash is no secret."""
    if value.startswith("/") or _COMMIT.fullmatch(value):
        return False
    return any(len(re.findall(r"\D\d", word)) >= 3 for word in _LONG_WORD.findall(value))


def _edited(texts: Sequence[str], edits: list[_Edit], tagged: bool = False) -> list[str]:
    """The places of `edits` are in the texts joined by line breaks."""
    starts = [0, *accumulate(len(text) + 1 for text in texts)] if edits else []
    own = defaultdict[int, list[_Edit]](list)
    for start, stop, word in _joined(edits):
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, stop - 1)):
            own[index].append((max(start - starts[index], 0), stop - starts[index], word))
    result = list(texts)
    for index, its_edits in own.items():
        text, done = texts[index], 0
        parts: list[str] = []
        for start, stop, word in its_edits:
            hidden = text[start:stop]
            # Clean text stays as it is, however often it is cleaned.
            if hidden and not _MASKED.fullmatch(hidden):
                tag = hashlib.sha256(hidden.encode(errors="replace")).hexdigest()[:12] if tagged else ""
                parts += text[done:start], word, tag
                done = stop
        result[index] = "".join([*parts, text[done:]])
    return result


def _joined(edits: Iterable[_Edit]) -> list[_Edit]:
    """In order, with those that overlap as one."""
    joined: list[_Edit] = []
    for start, stop, word in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1]), joined[-1][2]
        else:
            joined.append((start, stop, word))
    return joined
