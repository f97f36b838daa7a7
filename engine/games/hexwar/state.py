"""A match of Hexwar: whose action it is, making one, and the end."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from referee.engine.board import BoardState
from referee.engine.census import Census, Vocabulary
from referee.engine.game import Outcome
from referee.engine.games.hexwar.census import HexwarCensus, vocabulary
from referee.engine.games.hexwar.evaluation import Evaluator
from referee.engine.games.hexwar.explain import drawing
from referee.engine.games.hexwar.explain.describe import explain
from referee.engine.games.hexwar.explain.illegal import diagnose
from referee.engine.games.hexwar.explain.legend import legend
from referee.engine.games.hexwar.grid import ATTACK_PHASE, MOVE_PHASE, SIDE_NAMES
from referee.engine.games.hexwar.movegen.compiler import Ruleset
from referee.engine.games.hexwar.movegen.generator import MoveGenerator
from referee.engine.games.hexwar.movegen.paths import Path, first_paths
from referee.engine.games.hexwar.notation import PASS, Position, read_move, write_position
from referee.engine.games.hexwar.pieces import CASTLE
from referee.engine.picture import LegendEntry, MoveNote, Picture


class SharedRules:
    """What all the matches of one game share."""

    def __init__(self, ruleset: Ruleset, turn_limit: int) -> None:
        self.ruleset, self.turn_limit = ruleset, turn_limit
        self.book, self.contents = ruleset.book, ruleset.contents
        self.generator = MoveGenerator(ruleset)
        self.evaluator = Evaluator(self.generator)
        castles = [content for content in self.contents if content.startswith(CASTLE)]
        self.castles = frozenset(castles), frozenset(map(str.lower, castles))  # At every strength.

    @cached_property
    def legend(self) -> Sequence[LegendEntry]:
        return legend(self.ruleset)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary(self.book)


class HexwarState(BoardState):
    def __init__(self, rules: SharedRules, position: Position) -> None:
        self._rules = rules
        self._board, self._side, self._phase, self._turn = position
        self._census: HexwarCensus | None = None
        self._known_moves: set[str] | None = None
        self._known_paths: dict[str, Path] = {}

    def to_move(self) -> int:
        return self._side

    def position(self) -> str:
        return write_position(self._position())

    def outcome(self) -> Outcome | None:
        standing = self._sides_standing()
        castle = self._rules.contents.kinds[CASTLE].name
        if len(standing) == 1:
            return Outcome.won_by(standing[0], f"{SIDE_NAMES[1 - standing[0]]} has no {castle}")
        if not standing:
            return Outcome.drawn(f"neither side has a {castle}")
        if self._turn > self._rules.turn_limit:
            return Outcome.drawn(f"the limit of {self._rules.turn_limit} turns was reached")
        return None

    def moves(self) -> Sequence[str]:
        return sorted(self._legal())

    def play(self, move: str) -> None:
        if move not in self._legal():
            raise diagnose(move, self._position(), self.moves(), self._rules.generator)
        census = self._census
        if census and move != PASS and not census.record_step(self._board, read_move(move)):
            census.record(self._board, self._path(move), self._side)
        self._make(move)

    def __deepcopy__(self, memo: object) -> Self:
        """Bots often copy this way, and the game's tables need no copy."""
        return self.copy()

    def copy(self) -> Self:
        """The copy keeps no census, which follows one match."""
        position = Position(self._board.copy(), self._side, self._phase, self._turn)
        twin = type(self)(self._rules, position)
        twin._known_moves = self._known_moves
        return twin

    def perft(self, depth: int) -> int:
        if depth <= 1:
            return len(self._legal()) if depth else 1
        nodes = 0
        for move in self._legal():
            child = self.copy()
            child._make(move)
            nodes += child.perft(depth - 1)
        return nodes

    def explain(self, move: str) -> MoveNote:
        if move == PASS:
            return MoveNote("Pass")
        return explain(self._rules.book, self._board, self._path(move))

    def evaluate(self, side: int) -> float:
        return self._rules.evaluator.evaluate(self._board, side)

    def picture(self, seat: int | None = None) -> Picture:
        picture = drawing.picture(self._position(), self._rules.contents, self._rules.legend)
        if outcome := self.outcome():
            return picture._replace(caption=f"Game over: {drawing.with_side_names(outcome.reason)}")
        return picture

    def census(self) -> Census:
        self._census = HexwarCensus(self._rules.book, self._board)
        return self._census

    def _position(self) -> Position:
        return Position(self._board, self._side, self._phase, self._turn)

    def _sides_standing(self) -> list[int]:
        castles, board = self._rules.castles, self._board
        return [side for side in (0, 1) if not castles[side].isdisjoint(board)]

    def _legal(self) -> set[str]:
        if self._known_moves is None:
            if self._turn > self._rules.turn_limit or len(self._sides_standing()) < 2:
                return set()
            actions = self._rules.generator.moves(self._board, self._side, self._phase)
            self._known_moves = actions or {PASS}
        return self._known_moves

    def _path(self, move: str) -> Path:
        if move not in self._known_paths:
            ruleset, origin = self._rules.ruleset, read_move(move).origin
            self._known_paths |= first_paths(ruleset, self._board, origin, self._side, self._phase)
        return self._known_paths[move]

    def _make(self, move: str) -> None:
        if move != PASS:
            for cell, content in read_move(move).changes:
                self._board[cell] = content
        if self._phase == MOVE_PHASE:
            self._phase = ATTACK_PHASE
        else:
            self._turn += self._side
            self._side, self._phase = 1 - self._side, MOVE_PHASE
        self._known_moves, self._known_paths = None, {}
