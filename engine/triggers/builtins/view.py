"""The game as it stands in one cycle. What is counted once is not counted again."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.engine.census import Census, Place, Unit, Vocabulary


class GameView:
    __slots__ = ("census", "cycle", "known", "neighbours", "playing", "rivals", "sides")

    def __init__(self, census: Census, vocabulary: Vocabulary, sides: Sequence[int]) -> None:
        self.census, self.neighbours, self.sides = census, vocabulary.neighbours, tuple(sides)
        self.cycle = 0
        self.playing: tuple[int, ...] = ()
        self.rivals: dict[int, list[int]] = {}  # For a side, the side of each opposing seat.
        self.known: dict[object, Any] = {}  # Whatever has been worked out in this cycle.

    def advance(self, cycle: int, playing: Sequence[int]) -> None:
        self.cycle = cycle
        self.known.clear()
        if tuple(playing) != self.playing:
            self.playing = tuple(playing)
            left = [self.sides[seat] for seat in playing]
            self.rivals = {side: [rival for rival in left if rival != side] for side in self.sides}

    def tally(self, name: str, side: int) -> Mapping[str, int]:
        """The census's `units`, `kills` or `deaths`."""
        counts: Mapping[str, int] | None = self.known.get(key := (name, side))
        if counts is None:
            counts = self.known[key] = getattr(self.census, name)(side)
        return counts

    def resource(self, side: int, name: str) -> int:
        amount: int | None = self.known.get(key := (side, name))
        if amount is None:
            amount = self.known[key] = self.census.resource(side, name)
        return amount

    def board(self) -> Mapping[Place, Unit]:
        board: Mapping[Place, Unit] | None = self.known.get("board")
        if board is None:
            board = self.known["board"] = self.census.board()
        return board

    def owners(self, cells: frozenset[Place], kinds: frozenset[str]) -> Sequence[int | None]:
        """The side of each unit of these kinds in these cells."""
        sides: list[int | None] | None = self.known.get(key := (cells, kinds))
        if sides is None:
            sides = self.known[key] = []
            unit_at = self.board().get
            for cell in cells:
                unit = unit_at(cell)
                if unit and unit.kind in kinds:
                    sides.append(unit.side)
        return sides

    def owners_around(
        self, anchors: frozenset[str], kinds: frozenset[str], rescued: bool
    ) -> Sequence[Sequence[int | None]]:
        """For each anchor, whoever owns it, the side of each unit of these kinds next to it."""
        groups: list[list[int | None]] | None = self.known.get(key := (anchors, kinds, rescued))
        if groups is None:
            groups = self.known[key] = []
            board = self.board()
            unit_at = board.get
            for place, anchor in board.items():
                if anchor.kind in anchors:
                    groups.append(sides := [])
                    for cell in self.neighbours[place]:
                        unit = unit_at(cell)
                        if not unit or unit.kind not in kinds or cell == place:
                            continue
                        if unit.rescued or not rescued:
                            sides.append(unit.side)
        return groups
