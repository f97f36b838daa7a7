"""The game as it stands in one cycle. What is counted is not counted again until it changes."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.engine.census import Census, Place, TrackedCensus, Unit, Vocabulary

# The most that a cycle has changed, or the least change that can alter a condition.
CLOCKS, PLACES, COUNTS = range(3)


class GameView:
    def __init__(self, census: Census, vocabulary: Vocabulary, sides: Sequence[int]) -> None:
        self.census, self.neighbours, self.sides = census, vocabulary.neighbours, tuple(sides)
        self.cycle = 0
        self.playing: tuple[int, ...] = ()
        self.rivals: dict[int, list[int]] = {}  # For a side, the side of each opposing seat.
        self.known: dict[object, Any] = {}  # Whatever has been worked out, and still holds.
        self._tracked = census if isinstance(census, TrackedCensus) else None
        self._changes_seen = 0
        # All that conditions have looked at on the board. Other units may move unnoticed.
        self._watched_cells: set[Place] = set()
        self._watched_kinds: set[str] = set()

    def advance(self, cycle: int, playing: Sequence[int]) -> int:
        """Gives what has changed since the last cycle."""
        self.cycle, changed = cycle, self._change()
        if tuple(playing) != self.playing:
            self.playing, changed = tuple(playing), COUNTS
            left = [self.sides[seat] for seat in playing]
            self.rivals = {side: [rival for rival in left if rival != side] for side in self.sides}
        if changed != CLOCKS:
            self.known.clear()
        return changed

    def _change(self) -> int:
        if (census := self._tracked) is None:
            return COUNTS
        new, self._changes_seen = census.changes - self._changes_seen, census.changes
        if not new:
            return CLOCKS
        if new > 1 or census.shift is None:
            return COUNTS
        (kind, start, end), cells = census.shift, self._watched_cells
        return PLACES if kind in self._watched_kinds or start in cells or end in cells else CLOCKS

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
            self._watched_cells |= cells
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
            self._watched_kinds.update(anchors, kinds)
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
