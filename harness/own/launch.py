"""How a program is started."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs


class Launch(Struct, frozen=True):
    words: list[str]
    folder: Path
    variables: dict[str, str]

    def extended(self, words: Sequence[str] = (), variables: Mapping[str, str] | None = None) -> "Launch":
        return structs.replace(
            self, words=[*self.words, *words], variables={**self.variables, **(variables or {})}
        )

    def under(self, prefix: Sequence[str]) -> "Launch":
        """Started by another program, such as a profiler."""
        return structs.replace(self, words=[*prefix, *self.words])

    def mentions(self, *flags: str) -> bool:
        """A flag may be a word of its own, or a part of a shell command. `-n` also counts in `-vn`."""
        spellings = (
            rf"-[a-z]?{flag[1]}[a-z]?" if len(flag) == 2 else f"-?{re.escape(flag)}" for flag in flags
        )
        pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(spellings)})(?![\w-])")
        return any(map(pattern.search, self.words))

    def with_defaults(self, flags: Sequence[str], rivals: Mapping[str, Sequence[str]] = {}) -> "Launch":
        """Add each `--flag=value`, unless the project has set it, or one that the tool refuses beside it."""
        names = {flag: flag.partition("=")[0] for flag in flags}
        return self.extended(
            [flag for flag, name in names.items() if not self.mentions(name, *rivals.get(name, ()))]
        )

    def with_prefix(self, variable: str, value: str, separator: str) -> "Launch":
        """Put a value at the front of a variable that holds a list, even if the command sets it anew."""
        joined = separator.join(filter(None, [value, self.variables.get(variable)]))
        assignment = re.compile(rf"(?<![^\s;&|(]){variable}=(?=[^\s;&|)])")
        prefix = shlex.quote(value + separator)
        words = [assignment.sub(lambda found: found[0] + prefix, word) for word in self.words]
        return Launch(words, self.folder, self.variables | {variable: joined})
