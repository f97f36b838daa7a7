"""Games whose moves are text: one move a turn, in the board dialect of the protocol."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Self, TypeVar

from referee.engine.files.errors import excerpt
from referee.engine.foul import BAD_MOVE_TEXT, ILLEGAL_MOVE, Foul, Mutant, Rule
from referee.engine.game import Game, State
from referee.engine.picture import MoveNote

_S = TypeVar("_S", bound="BoardState")
_WON = 1e9
_REFUSES_MOVES = Mutant("refuses-legal-moves", ILLEGAL_MOVE.name, "calls legal moves illegal")
_FORGETS_MOVES = Mutant("forgets-moves", ILLEGAL_MOVE.name, "accepts a move but does not make it")


class BoardState(State):
    @abstractmethod
    def play(self, move: str) -> None:
        """Makes the move for the seat to move, or raises a `Foul` and changes nothing."""

    def moves(self) -> Sequence[str]:
        """The legal moves in a fixed order. The built-in bots, `perft` and people need them."""
        return ()

    def view(self, seat: int) -> str:
        """The position as this seat is sent it."""
        return self.position()

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def after(self, move: str) -> Self:
        return after_move(self, move)

    def explain(self, move: str) -> MoveNote:
        """A legal move of this position, in words and cells."""
        return MoveNote("")

    def evaluate(self, side: int) -> float:
        """How good the position is for this side. More is better."""
        return 0.0

    def greedy_move(self, side: int, chance: Random) -> str:
        """What `builtin:greedy` plays for the side to move."""
        moves = list(self.moves())
        chance.shuffle(moves)
        return max(moves, key=lambda move: worth(after_move(self, move), side))

    def perft(self, depth: int) -> int:
        """The number of move sequences of exactly `depth` plies."""
        if depth <= 1:
            return len(self.moves()) if depth else 1
        return sum(after_move(self, move).perft(depth - 1) for move in self.moves())


class BoardGame(Game):
    dialect = "board"
    rules: Sequence[Rule] = (BAD_MOVE_TEXT, ILLEGAL_MOVE)
    # The causes of `illegal-move` that the game tells apart: `Foul.reason` and its meaning.
    illegal_reasons: Mapping[str, str] = {}

    @abstractmethod
    def start(self, seats: int, seed: int, position: str | None = None) -> BoardState: ...

    def faults(self) -> Sequence[Mutant]:
        by_reason = [
            Mutant(reason, ILLEGAL_MOVE.name, f"lets an illegal move pass: {meaning}")
            for reason, meaning in self.illegal_reasons.items()
        ]
        return [*super().faults(), *by_reason, _REFUSES_MOVES, _FORGETS_MOVES]


def after_move(state: _S, move: str) -> _S:
    """We never call `state.after`, as a game may have a method of its own by that name."""
    copied = state.copy()
    copied.play(move)
    return copied


def worth(state: BoardState, side: int) -> float:
    """How good a position is for a side, where a win outweighs any evaluation."""
    outcome = state.outcome()
    if outcome is None:
        return state.evaluate(side)
    if not outcome.places:
        return 0.0
    return _WON if side in outcome.places[0] else -_WON


def counts_for_mutant(mutant: str | None, judge: Callable[[bool], None]) -> bool:
    """Judges a move as the mutant of this name would, and says whether it is then made.

    `judge` raises any foul, and is told whether it may make the move.
    """
    remembers = mutant != _FORGETS_MOVES.name
    try:
        judge(remembers)
    except Foul as foul:
        if not mutant or mutant not in (foul.rule, foul.reason):
            raise
        return False
    if mutant == _REFUSES_MOVES.name:
        raise ILLEGAL_MOVE.broken("refused")
    return remembers


def illegal_move(move: str, why: str, legal: Sequence[str], reason: str = "") -> Foul:
    """The foul for `move`, showing the legal moves most like it."""
    import difflib

    nearest = difflib.get_close_matches(move[:200], legal, n=5, cutoff=0)
    hint = f" Nearest legal moves: {' '.join(nearest)}" if nearest else ""
    return ILLEGAL_MOVE.broken(f"'{excerpt(move)}' is illegal: {why}.{hint}", reason=reason)
