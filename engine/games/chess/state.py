"""A match of a chess variant in progress."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import TYPE_CHECKING, Self

from referee.engine.board import BoardState
from referee.engine.census import Census
from referee.engine.game import Outcome
from referee.engine.games.chess import notation
from referee.engine.games.chess.fen import write_fen
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.movegen import plain, turns
from referee.engine.games.chess.movegen.attacks import is_safe
from referee.engine.games.chess.movegen.castling import legal_castles
from referee.engine.games.chess.movegen.legal import legal_captures, placements
from referee.engine.games.chess.movegen.moves import moves_of
from referee.engine.picture import MoveNote, Picture

if TYPE_CHECKING:
    from referee.engine.games.chess.census import ChessCensus


class ChessState(BoardState):
    _fen: str  # Empty until it is read: a chess engine never does, and neither do most searches.
    _free: int | None  # The test for mate and the next move share one look at pins and checks.

    def __init__(self, position: Position, max_plies: int) -> None:
        self._plies_left = self._max_plies = max_plies
        self._seen: dict[Hashable, int] = {}
        self._census: ChessCensus | None = None
        self._enter(position)

    def to_move(self) -> int:
        position, variant = self._position, self._position.variant
        partner = (position.number - 1) % variant.turn.seats_per_side
        return position.side + partner * len(variant.sides)

    def position(self) -> str:
        if not self._fen:
            self._fen = write_fen(self._position)
        return self._fen

    def moves(self) -> Sequence[str]:
        return notation.legal_texts(self._position)

    def perft(self, depth: int) -> int:
        return turns.perft(self._position, depth)

    def play(self, move: str) -> None:
        found, position = self._find(move)
        turns.finish(position, found)
        if self._census:
            self._census.record(found, position)
        if found.victims:
            self._seen = {}
        self._plies_left -= 1
        self._enter(position)

    def outcome(self) -> Outcome | None:
        position = self._position
        if not plain.can_step(position, self._free_men()) and (ended := turns.ending(position)):
            return ended
        reason = turns.drawn_by(position)
        if not reason and 0 < position.variant.endings.repetition <= self._occurrences:
            reason = f"repetition: the same position {self._occurrences} times"
        if not reason and self._plies_left <= 0:
            reason = f"the limit of {self._max_plies} plies"
        return turns.ranked(position, reason) if reason else None

    def remove(self, seat: int) -> None:
        position = turns.without(self._position, seat % len(self._position.variant.sides))
        if position is not self._position:
            if self._census:
                self._census.follow(position)
            self._enter(position)

    def is_out(self, seat: int) -> bool:
        return seat % len(self._position.variant.sides) in self._position.out

    def __deepcopy__(self, memo: object) -> Self:
        """Bots often copy this way, and the game's tables need no copy."""
        return self.copy()

    def copy(self) -> Self:
        """The copy keeps no tallies."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _seen=dict(self._seen), _census=None)
        return twin

    def census(self) -> Census:
        from referee.engine.games.chess.census import ChessCensus

        self._census = self._census or ChessCensus(self._position)
        return self._census

    def san(self, move: str) -> str:
        """A legal move of this position in standard algebraic notation."""
        return notation.san(self._position, self._find(move)[0])

    def read_san(self, text: str) -> str | None:
        """The one legal move that is written so in algebraic notation."""
        return notation.read_san(self._position, text)

    def explain(self, move: str) -> MoveNote:
        from referee.engine.games.chess.explain.drawing import explain

        return explain(self._position, self._find(move)[0])

    def picture(self, seat: int | None = None) -> Picture:
        from referee.engine.games.chess.explain.drawing import picture

        return picture(self._position, self.outcome())

    def evaluate(self, side: int) -> float:
        from referee.engine.games.chess.greedy import evaluate

        return evaluate(self._position, side)

    def greedy_move(self, side: int, chance: Random) -> str:
        from referee.engine.games.chess.greedy import choose

        return notation.move_text(self._position.variant, choose(self._position, chance))

    def _enter(self, position: Position) -> None:
        self._position, self._fen, self._free = position, "", None
        key = position.identity()
        self._occurrences = self._seen[key] = self._seen.get(key, 0) + 1

    def _free_men(self) -> int:
        if self._free is None:
            self._free = plain.free_men(self._position)
        return self._free

    def _find(self, text: str) -> tuple[Move, Position]:
        """The legal move with this text and the board after it, or a foul."""
        position, squares = self._position, self._position.variant.board.squares
        origin, target = squares.get(text[:2]), squares.get(text[2:])  # As most moves are written.
        if origin is not None and target is not None and position.variant.has_free_men:
            is_own = position.armies[position.side] >> origin & 1 and not position.verdict
            if is_own and (move := plain.plain_move(position, origin, target)):
                result = position.moved(move)
                if self._free_men() >> origin & 1 or is_safe(result):
                    return move, result
        if found := _legal(position, text):
            return found
        from referee.engine.games.chess.explain.illegal import diagnose

        raise diagnose(self._position, text)


def _legal(position: Position, text: str) -> tuple[Move, Position] | None:
    """Looks at the named piece alone, so that judging a move costs no list of all the others."""
    variant = position.variant
    squares = variant.board.squares
    if position.verdict or not (match := notation.MOVE_TEXT.fullmatch(text)):
        return None
    origin, target = squares.get(match[1]), squares.get(match[2])
    if origin is None or target is None or not position.armies[position.side] >> origin & 1:
        return None
    main, _, placement = text.rpartition(",") if variant.turn.shared else (text, "", "")
    move = _named(position, moves_of(position, origin, 1 << target), main)
    if not move and position.castling >> origin & 1:
        move = _named(position, legal_castles(position), main)
    if not move or not is_safe(result := position.moved(move)):
        return None
    if variant.turn.must_capture and not move.victims and legal_captures(position):
        return None
    if variant.turn.shared:
        end = notation.SQUARE.findall(placement)[1]
        square = squares.get(end)
        if square is None or placement != variant.board.names[move.landing] + end:
            return None
        if not placements(result) >> square & 1:
            return None
        result.place_shared(square)
        move = move._replace(shared=square)
    return move, result


def _named(position: Position, moves: Sequence[Move], text: str) -> Move | None:
    for move in moves:
        if notation.move_text(position.variant, move) == text:
            return move
    return None
