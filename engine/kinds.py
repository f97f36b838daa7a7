"""Base classes that give a game more than turns, listed moves and a winner.

Each ability is a class to inherit from, and they combine. We never look one of these names up on
a game that has not asked for it, because the game may have a member of its own by that name.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import singledispatch
from itertools import product
from random import Random
from typing import Any, Literal, NamedTuple, Self

from referee.engine.board import BoardGame, BoardState, illegal_move, worth
from referee.engine.game import Game
from referee.engine.picture import MoveNote

Measure = Literal["score", "wins"]


class SeatView(NamedTuple):
    """What one seat is sent when it is to move."""

    seat: int
    seats: int
    position: str
    observation: Any = None


class ScoredGame(BoardGame):
    """A game that is played for its `score`."""

    rank_by: Measure = "score"  # What a contest ranks by, unless it says otherwise.

    def lowest_score(self, seats: int) -> float | None:
        """What a foul is worth in a contest by score. None if there is no such bound."""
        return None


class SoloGame(ScoredGame):
    """One seat. It wins by `Outcome.won_by(0, …)` and loses by `Outcome.lost(…)`."""

    seats: Sequence[int] = (1,)
    can_be_lost: bool = False  # Whether clean play may win or fail to, so that wins are a measure.


class UnlistedGame(BoardGame):
    """Moves are free text or JSON, in every turn or in those for which none are listed."""

    @abstractmethod
    def random_move(self, view: SeatView, chance: Random) -> str:
        """A legal move, for the built-in bots and `probe`. It has only what the seat may know."""


class SampledGame(BoardGame):
    """Lets bots look ahead where a seat's view does not give the whole state."""

    @abstractmethod
    def sample_state(self, view: SeatView, told: Sequence[str], chance: Random) -> BoardState:
        """A whole state that fits the view. It runs in the bot's process, and knows no more.

        `told` is all that the seat has had in `last`. Seats that have left are removed afterwards.
        """


class SimultaneousState(BoardState):
    """Play goes in steps. In each, one seat or several choose without seeing the others' choice.

    A seat that fouls in a step is removed first, and the step is played by those that are left.
    """

    @abstractmethod
    def seats_to_move(self) -> Sequence[int]:
        """The seats that choose in this step. It leaves out any that is out or was removed."""

    @abstractmethod
    def play_step(self, moves: Mapping[int, str]) -> None:
        """Plays the step. It is given a move for each seat to move, which `check_move` passed."""

    def always_in_turns(self) -> bool:
        """Whether no step of this match will have more than one seat, so that search is simpler."""
        return False

    def moves_for(self, seat: int) -> Sequence[str]:
        """The legal moves of a seat that is to move, in a fixed order."""
        return ()

    def check_move(self, seat: int, move: str) -> None:
        """Raises a `Foul` unless the seat may choose this move. It changes nothing."""
        if move not in (legal := self.moves_for(seat)):
            raise illegal_move(move, "it is not one of your moves", legal)

    def explain_for(self, seat: int, move: str) -> MoveNote:
        """A legal move of this seat, in words and cells."""
        return MoveNote("")

    def greedy_move_for(self, seat: int, side: int, chance: Random) -> str:
        """What `builtin:greedy` plays: by default, the best reply to random moves of the others."""
        guess = {other: chance.choice(self.moves_for(other)) for other in self.seats_to_move()}
        moves = list(self.moves_for(seat))
        chance.shuffle(moves)
        return max(moves, key=lambda move: worth(self.after_step(guess | {seat: move}), side))

    def after_step(self, moves: Mapping[int, str]) -> Self:
        state = self.copy()
        state.play_step(moves)
        return state

    def perft(self, depth: int) -> int:
        """The number of sequences of exactly `depth` steps."""
        seats = self.seats_to_move()
        if not depth or not seats or self.outcome():
            return int(not depth)
        steps = (
            dict(zip(seats, moves, strict=True)) for moves in product(*map(self.moves_for, seats))
        )
        return sum(self.after_step(step).perft(depth - 1) if depth > 1 else 1 for step in steps)

    def to_move(self) -> int:
        return min(self.seats_to_move(), default=0)

    def moves(self) -> Sequence[str]:
        return self.moves_for(self.to_move()) if self.seats_to_move() else ()

    def play(self, move: str) -> None:
        """Plays a step in which only one seat moves."""
        seat = self.to_move()
        self.check_move(seat, move)
        if len(self.seats_to_move()) > 1:
            raise ValueError("several seats move in this step: use play_step() or after_step()")
        self.play_step({seat: move})

    def explain(self, move: str) -> MoveNote:
        return self.explain_for(self.to_move(), move)


class UnwritableState(BoardState):
    """A state that no text brings back. `start` ignores any position.

    A situation is then a seed and the moves so far, so those must decide everything.
    """

    @abstractmethod
    def view(self, seat: int) -> str:
        """The position as this seat is sent it. It may span lines."""

    def position(self) -> str:
        """What a replay shows when nothing is hidden. It is never read, nor sent to a bot."""
        return self.view(0)


class ObservedState(BoardState):
    """Beside its text, a seat's view is also data."""

    @abstractmethod
    def observation(self, seat: int) -> Any:
        """JSON values or NumPy arrays, holding only what the seat may know. None sends nothing."""


class RevealingState(BoardState):
    """Decides what a seat is told of the others' moves, in `last` and in events.

    Without it a seat is told them all, or none if the game is `hidden`.
    """

    @abstractmethod
    def revealed_move(self, move: str, mover: int, seat: int) -> str | None:
        """What `seat` is told of another seat's move, or None. Asked once it has been played."""


def default_measure(game: Game, seats: int) -> Measure:
    """What matches with this many seats are ranked by, unless the operator chooses."""
    if isinstance(game, ScoredGame) and (seats > 1 or can_be_lost(game, seats)):
        return game.rank_by
    return "wins" if seats > 1 else "score"


def lowest_score(game: Game, seats: int) -> float | None:
    lowest = game.lowest_score(seats) if isinstance(game, ScoredGame) else None
    return float(lowest) if lowest is not None and math.isfinite(lowest) else None


@singledispatch
def can_be_lost(game: Game, seats: int) -> bool:
    """Whether a bot that never fouls can fail to win, so that a rate of wins says something."""
    return seats > 1 or (isinstance(game, SoloGame) and game.can_be_lost)


@singledispatch
def rolls_dice(game: Game) -> bool:
    """Whether it is known that a deal holds luck which only comes out during play."""
    return False
