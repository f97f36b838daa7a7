"""The state that a bot gets where it cannot have the whole of it."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Self

from referee.engine.kinds import SeatView


class LookaheadError(Exception):
    """A bot tried to look ahead where it cannot. The message says why."""

    reason = ""

    @classmethod
    def because(cls, reason: str) -> Self:
        error = cls(f"there is no looking ahead here, because {reason}")
        error.reason = reason
        return error


class PartialState(ABC):
    """What one seat knows when it is to move. It looks ahead through a guess at the rest."""

    def __init__(self, seat: int, seats: int, seed: int) -> None:
        """`seed` is the bot's own."""
        self.seat, self.seats, self._seed = seat, seats, seed
        self._guess: Any = None

    @abstractmethod
    def moves(self) -> Sequence[str]: ...

    @abstractmethod
    def position(self) -> str:
        """The seat's view, since there is no more to give."""

    @abstractmethod
    def sample(self, chance: Random) -> Any:
        """A whole state that fits what the seat knows. The rest of it is drawn from `chance`."""

    def to_move(self) -> int:
        return self.seat

    def outcome(self) -> None:
        """A seat is asked only while the game goes on."""
        return

    def view(self, seat: int | None = None) -> str:
        self._check_own(seat)
        return self.position()

    def copy(self) -> Self:
        return copy.copy(self)

    def after(self, move: str) -> Any:
        return self._guessed().after(move)

    def evaluate(self, side: int) -> Any:
        return self._guessed().evaluate(side)

    def score(self, seat: int) -> Any:
        return self._guessed().score(seat)

    def play(self, move: str) -> None:
        self._guessed()
        raise LookaheadError("this state is one seat's view; play on state.sample(turn.random)")

    def _guessed(self) -> Any:
        """One sample serves every question, so that moves are compared on the same cards."""
        if self._guess is None:
            self._guess = self.sample(Random(self._seed))
        return self._guess

    def _check_own(self, seat: int | None) -> None:
        if seat not in (None, self.seat):
            raise LookaheadError(f"this state holds only what seat {self.seat} may know")

    def __repr__(self) -> str:
        return f"<seat {self.seat}'s view: {self.position()}>"


class ViewState(PartialState):
    """Of a board game. `sampler` is a function, or else the reason why there is none."""

    def __init__(
        self,
        view: SeatView,
        moves: Sequence[str],
        seed: int,
        sampler: Callable[[Random], Any] | str,
    ) -> None:
        super().__init__(view.seat, view.seats, seed)
        self._view, self._moves, self._sampler = view, moves, sampler

    def moves(self) -> list[str]:
        return list(self._moves)

    def moves_for(self, seat: int) -> list[str]:
        return self.moves() if seat == self.seat else list(self._guessed().moves_for(seat))

    def position(self) -> str:
        return self._view.position

    def observation(self, seat: int | None = None) -> Any:
        self._check_own(seat)
        return self._view.observation

    def sample(self, chance: Random) -> Any:
        if isinstance(self._sampler, str):
            raise LookaheadError.because(self._sampler)
        return self._sampler(chance)

    def __getattr__(self, name: str) -> Any:
        """The game's own members are missing, and the bot's author should learn why."""
        sampler = vars(self).get("_sampler")
        why = sampler if isinstance(sampler, str) else "the game hides the rest; see sample()"
        raise AttributeError(f"this state has no '{name}': it is one seat's view, because {why}")
