"""What a cell can hold. A *content* is written as in a position: `0`, `F`, `c1`, `T`."""

from collections.abc import Mapping
from typing import NamedTuple

EMPTY = "0"
CASTLE = "C"
TOWER = "T"
MAX_HIT_POINTS = 9

Board = list[str]  # The content of each cell.


class PieceType(NamedTuple):
    letter: str
    name: str
    hit_points: int = 1
    becomes: str = EMPTY  # The letter that it turns into on losing its last hit point.


class Holding(NamedTuple):
    """A content taken apart."""

    kind: PieceType
    side: int | None  # None for a Tower or an empty cell.
    hit_points: int


class Contents(dict[str, Holding]):
    """Every content that a rule file allows."""

    def __init__(self, kinds: Mapping[str, PieceType]) -> None:
        super().__init__()
        self.kinds = kinds
        for kind in kinds.values():
            for side in (None,) if kind.letter in (EMPTY, TOWER) else (0, 1):
                for left in range(1, kind.hit_points + 1):
                    self[self.written(kind.letter, side, left)] = Holding(kind, side, left)

    def written(self, letter: str, side: int | None, hit_points: int = MAX_HIT_POINTS) -> str:
        """The content for such a piece, at full strength unless `hit_points` is lower."""
        digit = str(hit_points) if hit_points < self.kinds[letter].hit_points else ""
        return (letter.lower() if side and letter != TOWER else letter) + digit

    def damaged(self, content: str, mover: int) -> str:
        kind, side, left = self[content]
        if left > 1:
            return self.written(kind.letter, side, left - 1)
        return self.written(kind.becomes, mover if side is None else side)


def mirrored(board: Board) -> Board:
    """The board turned half round, with the sides swapped."""
    return [held if held.startswith(TOWER) else held.swapcase() for held in reversed(board)]
