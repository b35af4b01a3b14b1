"""Reading the text and TOML files that users write."""

import re
import tomllib
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from harness.errors import HarnessError, suggestion

MAX_TOML_BYTES = 1_000_000

T = TypeVar("T")

_shape_of: Callable[[type], msgspec.inspect.Type] = cache(msgspec.inspect.type_info)


def read_text(path: Path, limit: int, remedy: str = "Save it as UTF-8 text.") -> str:
    """`remedy` is for a file that is not text."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise HarnessError(f"{path} is over the limit of {limit / 1e6:.0f} MB. Give a smaller file.")
        text = content.decode("utf-8-sig")
    except OSError as error:
        raise HarnessError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        raise HarnessError(f"{path} is not UTF-8 text (at byte {error.start}). {remedy}") from None
    if "\0" in text:
        raise HarnessError(f"{path} holds NUL bytes, as UTF-16 and binary files do. {remedy}")
    return re.sub("\r\n?", "\n", text)


def read_toml(path: Path, kind: type[T]) -> T:
    try:
        return validated(tomllib.loads(read_text(path, MAX_TOML_BYTES)), kind, str(path))
    except tomllib.TOMLDecodeError as error:
        raise HarnessError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    except RecursionError:
        raise HarnessError(f"{path} is nested too deeply. No setting needs over four levels.") from None


def validated(table: dict[str, Any], kind: type[T], source: str) -> T:
    _refuse_unknown_keys(table, _shape_of(kind), source, "", ())
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise HarnessError(f"{source}: {str(error).replace('`$.', '`')}. Correct that setting.") from None


def _refuse_unknown_keys(
    value: object, kind: msgspec.inspect.Type, source: str, prefix: str, outer: Collection[str]
) -> None:
    if isinstance(kind, msgspec.inspect.UnionType):
        for member in kind.types:
            _refuse_unknown_keys(value, member, source, prefix, outer)
    elif isinstance(kind, msgspec.inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        for key, item in value.items():
            if key not in fields:
                remedy = f"Move it above [{prefix[:-1]}]." if key in outer else suggestion(key, fields)
                raise HarnessError(f"{source}: unknown key '{prefix}{key}'. {remedy}")
            _refuse_unknown_keys(item, fields[key], source, f"{prefix}{key}.", fields)
