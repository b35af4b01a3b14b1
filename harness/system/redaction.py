"""Taking secrets and environment values out of text: logs are stored, and posted on pull requests."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

_SHORTEST_SECRET = 8
_SECRET_NAME = re.compile(
    r"TOKEN(?!IZ)|SECRET|PASS(W|PHRASE)|CREDENTIAL|AUTH(?!OR(?!IZ))|KEY|COOKIE|WEBHOOK"
    r"|(^|_)(PAT|PASS|DSN)(_|$)|_PWD",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[A-Za-z0-9]{16,}")
_URL_USER = re.compile(r"(?<=://)([^/\s]{1,2000})@")
_SECRET_AFTER = re.compile(
    r"([?&][\w-]{0,40}(?:token|key|secret|sig|signature|credential|password)="
    r"|authorization[\"']?: *[\"']?(?:bearer|basic|token) +)[^&\s\"']+",
    re.IGNORECASE,
)


def public_url(url: str) -> str:
    return _URL_USER.sub("", url)


def without_secrets(text: str) -> str:
    """Leaves all else as it is, so that a benchmark's output can still be read."""
    text = _SECRET_AFTER.sub(r"\1***", _URL_USER.sub("***@", text))
    secrets = {form for name, value in os.environ.items() for form in _secrets_in(name, value)}
    # Longest first, since one may hold another.
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    for name, value in os.environ.items():
        if value and name in text:
            # As `env`, `export` and a printed dictionary list it.
            listed = rf"""(?<![^\s"'])({re.escape(name)}(?:=["']?|["']: ?["'])){re.escape(value)}(?!\w)"""
            text = re.sub(listed, r"\1***", text)
    return text


def without_environment(text: str) -> str:
    """For a log that only people read: every distinctive value gives way to its variable's name."""
    text = without_secrets(text)
    for name, value in sorted(os.environ.items(), key=lambda item: -len(item[1])):
        # Paths, words and short numbers are everywhere in a log, and tell what went wrong.
        if len(value) >= 10 and not value.startswith("/") and not value.isalpha() and value in text:
            text = re.sub(rf"(?<![\w/]){re.escape(value)}(?!\w)", f"${name}", text)
    return text


def _secrets_in(name: str, value: str) -> Iterator[str]:
    found = [user.partition(":")[2] for user in _URL_USER.findall(value)]
    if _SECRET_NAME.search(name) or _looks_random(value):
        found += value.splitlines()
    for secret in map(str.strip, found):
        if len(secret) >= _SHORTEST_SECRET:
            yield from (secret, unquote(secret), quote(os.fsencode(secret), safe=""), repr(secret)[1:-1])


def _looks_random(value: str) -> bool:
    """Letters and digits alternate in a token, and hardly do in a name. A commit's hash is no secret."""
    if value.startswith("/") or re.fullmatch(r"[0-9a-f]{40}", value):
        return False
    return any(len(re.findall(r"\D\d", word)) >= 3 for word in _LONG_WORD.findall(value))
