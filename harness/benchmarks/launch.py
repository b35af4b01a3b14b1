"""How a program is started."""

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

    def mentions(self, flag: str) -> bool:
        """The flag may be a word of its own, or a part of a shell command."""
        return any(flag in word for word in self.words)

    def with_defaults(self, flags: Sequence[str]) -> "Launch":
        """Add each `--flag=value` that the project has not set itself."""
        return self.extended([flag for flag in flags if not self.mentions(flag.partition("=")[0])])

    def with_prefix(self, variable: str, value: str, separator: str) -> "Launch":
        """Put a value at the front of a variable that holds a list, such as PATH."""
        joined = separator.join(filter(None, [value, self.variables.get(variable)]))
        return self.extended(variables={variable: joined})
