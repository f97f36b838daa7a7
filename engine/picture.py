"""A position as data to draw, so that pages and terminals hold no rules."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Mark = Literal["from", "to", "hit", "path"]


class Cell(NamedTuple):
    """A place on the board. (x, y) is its centre, with y growing downwards.

    Touching cells are 1 apart. `hex` has flat tops, `hex-pointy` pointed ones.
    """

    name: str
    x: float
    y: float
    shape: Literal["square", "hex", "hex-pointy", "circle"] = "square"
    shade: int = 0  # 0 (lightest) to 2.


class Piece(NamedTuple):
    """The glyph "■" fills its cell, as a wall does. Nobody's number is a tile, coloured by size."""

    cell: str
    glyph: str  # One or two characters: a Unicode piece, or a letter.
    name: str
    side: int | None  # None for nobody's.
    note: str = ""  # A badge of a character or two, such as hit points left.


class LegendEntry(NamedTuple):
    glyph: str
    name: str
    moves: str  # How it moves, in words.


class CardFace(NamedTuple):
    """A card whose `title` is empty lies face down."""

    title: str = ""
    glyph: str = ""
    detail: str = ""
    suit: int | None = None  # Cards of one suit are coloured alike.


class CardRow(NamedTuple):
    """Groups of cards side by side, in front of `seat` or (None) in the middle."""

    label: str
    groups: Sequence[Sequence[CardFace]]
    seat: int | None = None


class Picture(NamedTuple):
    cells: Sequence[Cell] = ()
    pieces: Sequence[Piece] = ()
    cards: Sequence[CardRow] = ()
    caption: str = ""  # Such as "Turn 12, phase A" or "Check".
    side_names: Sequence[str] = ()
    legend: Sequence[LegendEntry] = ()
    text: str = ""  # Lines to show as they are, in a fixed-width font.
    upright: bool = False  # Pages never turn the board round, as when a move says "up".


class MoveNote(NamedTuple):
    """A legal move explained."""

    description: str
    marks: Mapping[str, Mark] = {}  # The cells to highlight.
    clicks: Sequence[str] = ()  # The cells that a person picks, in order, to make it.

    def to_json(self) -> dict[str, Any]:
        """What a page needs in order to draw the move. It draws arrows along the clicks."""
        return {"words": self.description, "marks": dict(self.marks), "clicks": list(self.clicks)}


class GuidedNote(MoveNote):
    """For a move of several steps. These are not fields, since programs may unpack a note."""

    arrows: Sequence[tuple[str, str]] = ()  # From one cell to another, in place of the clicks.
    prompts: Sequence[str] = ()  # What to ask a person before each click.
    notation: str = ""  # Another name by which players know it, such as "Qb7".

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"arrows": list(self.arrows)}
