"""The game as it stands in one cycle. The census is asked for each thing once at most."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.census import Census, Place, Unit, Vocabulary


class Survey:
    __slots__ = ("census", "cycle", "known", "neighbours", "playing", "sides")

    def __init__(self, census: Census, vocabulary: Vocabulary, sides: Sequence[int]) -> None:
        self.census, self.neighbours, self.sides = census, vocabulary.neighbours, tuple(sides)
        self.cycle = 0
        self.playing: Sequence[int] = range(len(sides))
        self.known: dict[object, Any] = {}

    def advance(self, cycle: int, playing: Sequence[int]) -> None:
        self.cycle, self.playing = cycle, playing
        self.known.clear()

    def tally(self, name: str, side: int) -> Mapping[str, int]:
        """The census's `units`, `kills` or `deaths`."""
        counts: Mapping[str, int] | None = self.known.get((name, side))
        if counts is None:
            counts = self.known[name, side] = getattr(self.census, name)(side)
        return counts

    def resource(self, side: int, name: str) -> int:
        amount: int | None = self.known.get((side, name))
        if amount is None:
            amount = self.known[side, name] = self.census.resource(side, name)
        return amount

    def board(self) -> Mapping[Place, Unit]:
        board: Mapping[Place, Unit] | None = self.known.get("board")
        if board is None:
            board = self.known["board"] = self.census.board()
        return board

    def surroundings(self, anchors: frozenset[str]) -> Sequence[Sequence[Unit]]:
        """For each unit of these kinds, whoever owns it, the units next to it."""
        groups: list[list[Unit]] | None = self.known.get(anchors)
        if groups is None:
            board = self.board()
            groups = self.known[anchors] = [
                [board[near] for near in self.neighbours[place] if near in board and near != place]
                for place, unit in board.items()
                if unit.kind in anchors
            ]
        return groups
