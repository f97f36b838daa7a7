"""What triggers can count in a chess variant."""

from collections import Counter
from collections.abc import Mapping

from engine.census import Census, Place, Unit
from engine.chess.attacks import gives_check
from engine.chess.bits import squares_of
from engine.chess.position import Move, Position


class Tally(Census):
    def __init__(self, position: Position) -> None:
        self.position = position
        sides = position.variant.sides
        self._kills: list[Counter[str]] = [Counter() for _ in sides]
        self._deaths: list[Counter[str]] = [Counter() for _ in sides]
        self._captured = [0.0 for _ in sides]
        self._checks = [0 for _ in sides]
        self._promoted = 0  # The squares of the men that promoted during the match.

    def record(self, move: Move, result: Position) -> None:
        before, man = self.position, self.position.man(move.origin)
        for square in squares_of(move.victims):
            victim = before.man(square)
            self._kills[man.side][victim.kind.name] += 1
            self._deaths[victim.side][victim.kind.name] += 1
            self._captured[man.side] += victim.kind.value
        self._checks[man.side] += gives_check(before.moved(move), man.side)
        self._promoted &= before.occupied & ~move.victims
        promoted = self._promoted >> move.origin & 1
        self._promoted &= ~(1 << move.origin)
        if move.becomes:
            # A change for the worse on capturing is no promotion.
            arrived = any(
                m.region and m.region.masks[man.side] >> move.landing & 1
                for m in man.kind.mutations
            )
            promoted |= arrived or before.variant.men[move.becomes].kind.value > man.kind.value
        self._promoted |= promoted << move.landing
        self.position = result

    def board(self) -> Mapping[Place, Unit]:
        position = self.position
        return {
            position.variant.board.place(square): Unit(
                man.kind.name,
                None if man.kind.neutral else man.side,
                bool(self._promoted >> square & 1),
            )
            for man in position.variant.men.values()
            for square in squares_of(position.pieces[man.code])
        }

    def units(self, side: int) -> Mapping[str, int]:
        pieces = self.position.pieces
        men = self.position.variant.men.values()
        return {
            m.kind.name: pieces[m.code].bit_count()
            for m in men
            if m.side == side and pieces[m.code]
        }

    def resource(self, side: int, name: str) -> int:
        if name == "material":
            return round(self.position.material(side))
        return self._checks[side] if name == "checks" else 0

    def score(self, side: int) -> int:
        return round(self._captured[side])

    def kills(self, side: int) -> Mapping[str, int]:
        return self._kills[side]

    def deaths(self, side: int) -> Mapping[str, int]:
        return self._deaths[side]
