"""What triggers can count in a chess variant."""

from collections import Counter
from collections.abc import Mapping

from referee.engine.census import Place, TrackedCensus, Unit
from referee.engine.games.chess.model.bits import Lazy, squares_of
from referee.engine.games.chess.model.men import EMPTY, Man
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.movegen.attacks import gives_check


class ChessCensus(TrackedCensus):
    def __init__(self, position: Position) -> None:
        self._position = position
        sides = position.variant.sides
        self._kills: list[Counter[str]] = [Counter() for _ in sides]
        self._deaths: list[Counter[str]] = [Counter() for _ in sides]
        self._captured = [0.0 for _ in sides]
        self._checks = [0 for _ in sides]
        self._unjudged: list[tuple[Position, Move, int]] = []  # Few scenarios ask for checks.
        self._promoted = 0  # The squares of the men that promoted during the match.
        # Kept up to date move by move: triggers read them after every ply.
        self._board: dict[Place, Unit] = {}
        self._units: list[dict[str, int]] = [{} for _ in sides]
        self._material = [0.0 for _ in sides]
        self._places = Lazy(position.variant.board.place)
        # With a value such as 3.3, taking a man off and putting it back can alter the material.
        self._may_shift = all(m.kind.value * 64 % 1 == 0 for m in position.variant.men.values())
        self._update(position.occupied, None)

    def record(self, move: Move, result: Position) -> None:
        before, man = self._position, self._position.man(move.origin)
        self._unjudged.append((before, move, man.side))
        if self._may_shift and not (move.victims or move.becomes) and self._shifted(move, result):
            return
        for square in squares_of(move.victims):
            victim = before.man(square)
            self._kills[man.side][victim.kind.name] += 1
            self._deaths[victim.side][victim.kind.name] += 1
            self._captured[man.side] += victim.kind.value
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
        self.follow(result, 1 << move.landing)

    def _shifted(self, move: Move, result: Position) -> bool:
        """Follows the move if all that it does is to take a man to an empty square."""
        origin, landing, cells = move.origin, move.landing, self._position.cells[:]
        cells[origin], cells[landing] = cells[landing], cells[origin]
        if cells != result.cells or cells[origin] != EMPTY:
            return False
        if promoted := self._promoted & self._position.occupied:
            promoted ^= (promoted >> origin & 1) * (1 << origin | 1 << landing)
        self._position, self._promoted = result, promoted
        start, end = self._places[origin], self._places[landing]
        unit = self._board[end] = self._board.pop(start)
        self.note_change((unit.kind, start, end))
        return True

    def follow(self, result: Position, changed: int = 0) -> None:
        """Brings the board and the counts up to this position."""
        self.note_change()
        before, self._position = self._position, result
        for code in result.variant.men:
            changed |= before.pieces[code] ^ result.pieces[code]
        self._update(changed, before)

    def _update(self, squares: int, before: Position | None) -> None:
        now = self._position
        for square in squares_of(squares):
            place = self._places[square]
            if self._board.pop(place, None) and before:
                self._count(before.man(square), -1)
            if now.occupied >> square & 1:
                man = now.man(square)
                side = None if man.kind.neutral else man.side
                self._board[place] = Unit(man.kind.name, side, bool(self._promoted >> square & 1))
                self._count(man, 1)

    def _count(self, man: Man, change: int) -> None:
        if not man.kind.neutral:
            units = self._units[man.side]
            units[man.kind.name] = units.get(man.kind.name, 0) + change
            self._material[man.side] += change * man.kind.value

    def board(self) -> Mapping[Place, Unit]:
        return self._board

    def units(self, side: int) -> Mapping[str, int]:
        return self._units[side]

    def resource(self, side: int, name: str) -> int:
        if name == "material":
            return round(self._material[side])
        self._may_shift = False  # Any move may give check, and that is now a count that matters.
        while self._unjudged:
            before, move, mover = self._unjudged.pop()
            self._checks[mover] += gives_check(before.moved(move), mover)
        return self._checks[side] if name == "checks" else 0

    def score(self, side: int) -> int:
        return round(self._captured[side])

    def kills(self, side: int) -> Mapping[str, int]:
        return self._kills[side]

    def deaths(self, side: int) -> Mapping[str, int]:
        return self._deaths[side]
