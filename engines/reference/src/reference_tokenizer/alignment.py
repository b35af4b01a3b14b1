"""Text that remembers where its characters came from. Offsets are read from it."""

from __future__ import annotations

Span = tuple[int, int]


class Aligned:
    """`text[i]` stands for the character at `origins[i]` in the original text."""

    def __init__(self, text: str, origins: list[int]) -> None:
        self.text = text
        self.origins = origins

    @staticmethod
    def original(text: str) -> Aligned:
        return Aligned(text, list(range(len(text))))

    def cut(self, start: int, end: int) -> Aligned:
        return Aligned(self.text[start:end], self.origins[start:end])

    def rewrite(self, text: str, sources: list[int]) -> Aligned:
        """A new text, whose character `i` stands for this one's character `sources[i]`."""
        origins = self.origins
        return Aligned(text, [origins[source] for source in sources])

    def prepend(self, prefix: str) -> Aligned:
        return Aligned(prefix + self.text, self.origins[:1] * len(prefix) + self.origins)

    def original_span(self, start: int, end: int) -> Span:
        return self.origins[start], self.origins[end - 1] + 1


class Rewritten:
    """The output of a normalizer, with the number of input characters that each of its own used up."""

    def __init__(self) -> None:
        self.chars: list[str] = []
        self.consumed: list[int] = []

    def replace(self, length: int, replacement: str) -> None:
        """Write `replacement` in place of the next `length` characters, pairing them from the left."""
        for index, char in enumerate(replacement):
            self.chars.append(char)
            self.consumed.append(1 if index < length else 0)
        # With nothing written yet, `tokenizers` loses count of a deletion, and its offsets lag from there.
        if length > len(replacement) and self.consumed:
            self.consumed[-1] += length - len(replacement)

    def text(self) -> str:
        return "".join(self.chars)

    def align(self, source: Aligned) -> Aligned:
        sources = []
        position = 0
        for consumed in self.consumed:
            sources.append(position if consumed else position - 1)
            position += consumed
        return source.rewrite(self.text(), sources)
