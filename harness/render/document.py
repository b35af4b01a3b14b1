"""What a report says, in the order that it says it. A format only lays this out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from harness.render.wording import shortened

OUTCOMES = ("Passed", "Failed", "Undecided")  # by exit status
NAMES_SHOWN = 12
LONGEST_NOTE = 240


@dataclass(frozen=True)
class Passage:
    """A finding, a next step or a note. Any part may hold users' text, and any may be empty."""

    title: str
    names: Sequence[str] = ()  # of the cases or engines that end the title
    lead: str = ""
    facts: Mapping[str, str] = field(default_factory=dict)
    log: str = ""
    commands: Sequence[str] = ()
    verdict: str = ""


@dataclass(frozen=True)
class GridRow:
    cells: Sequence[str]
    asides: Sequence[str] = ()  # one for each cell. A layout may leave out those that have no heading
    verdict: str = ""  # if the last cell is one
    remark: str = ""  # on the verdict
    blocks: bool = False


@dataclass(frozen=True)
class Grid:
    """Only the column of names, and its asides, hold users' text. Figures follow it."""

    title: str
    heading: GridRow
    rows: Iterable[GridRow]
    name_column: int = 0


@dataclass(frozen=True)
class Fold:
    """What few will want to read. A format that cannot fold shows `stand_in`, or else all of it."""

    title: str  # never users' text
    content: Passage | Grid
    stand_in: str | None = None


Block = Passage | Grid | Fold


@dataclass(frozen=True, kw_only=True)
class Report:
    """The most important comes first, so a report that must be short is cut from its end."""

    tone: int  # the exit status whose sign and colour it takes
    outcome: str
    headline: str
    summary: Sequence[str] = ()
    context: Sequence[str]
    worst: Passage | None
    steps: Sequence[Passage]
    notes: Sequence[str]
    rest: Iterable[Block]  # made while it is read, once: a page has its own, and it can be huge

    @property
    def decision(self) -> str:
        return f"{self.outcome}. {self.headline}"

    def blocks(self) -> Iterable[Block]:
        """All that follows the decision."""
        yield from filter(None, [self.worst, *self.steps])
        for note in self.notes:
            yield Passage(f"Note: {shortened(note, LONGEST_NOTE)}")
            if len(note) > LONGEST_NOTE:
                yield Fold("The whole note", Passage(note), stand_in="")
        yield from self.rest
