"""Lets a search that takes turns walk through steps in which several seats move at once."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Self, SupportsIndex

from referee.engine.board import BoardState
from referee.engine.kinds import SimultaneousState


class _InTurns(SimultaneousState):
    """The seats of a step choose one by one, the bot's first. The last choice plays the step."""

    _referee_first = 0  # Named so as to meet none of the game's own members.
    _referee_chosen: Mapping[int, str] = {}

    def to_move(self) -> int:
        waiting = [seat for seat in self.seats_to_move() if seat not in self._referee_chosen]
        return self._referee_first if self._referee_first in waiting else min(waiting, default=0)

    def moves(self) -> Sequence[str]:
        return self.moves_for(self.to_move()) if self.seats_to_move() else ()

    def play(self, move: str) -> None:
        seat = self.to_move()
        self.check_move(seat, move)
        self._referee_chosen = {**self._referee_chosen, seat: move}
        if len(self._referee_chosen) >= len(self.seats_to_move()):
            self.play_step(dict(sorted(self._referee_chosen.items())))

    def play_step(self, moves: Mapping[int, str]) -> None:
        self._referee_chosen = {}
        super().play_step(moves)  # type: ignore[safe-super]

    def copy(self) -> Self:
        return self._referee_like(super().copy())

    def sample(self, chance: Any) -> Self:
        return self._referee_like(super().sample(chance))  # type: ignore[misc]

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """This class has no name to be found by, and a pool of processes pickles its states."""
        usual = super().__reduce_ex__(protocol)
        if usual[1] != (type(self),):
            return usual
        return _blank, (type(self).__bases__[1],), *usual[2:]

    def _referee_like(self, twin: Self) -> Self:
        twin.__class__ = type(self)
        twin._referee_first, twin._referee_chosen = self._referee_first, self._referee_chosen
        return twin


def in_turns(state: BoardState, seat: int) -> BoardState:
    """Makes `to_move`, `moves` and `after` of a simultaneous state start with this seat."""
    if isinstance(state, SimultaneousState):
        state.__class__ = _class_in_turns(type(state))
        vars(state).update(_referee_first=seat, _referee_chosen={})
    return state


def _blank(own: type) -> Any:
    return object.__new__(_class_in_turns(own))


@cache
def _class_in_turns(own: type) -> type:
    return type(own.__name__, (_InTurns, own), {"__module__": own.__module__})
