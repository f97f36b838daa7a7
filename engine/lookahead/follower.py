"""Keeps a board game's state in step with a match, from what one seat is told."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from referee.engine.board import BoardGame, BoardState
from referee.engine.kinds import SampledGame, SeatView
from referee.engine.lookahead.in_turns import in_turns
from referee.engine.steps import (
    after_step,
    is_writable,
    legal_moves,
    play_told,
    random_step,
    seats_to_move,
    takes_turns,
)
from referee.engine.view_only import ViewState

_HIDDEN = "the game hides part of its state, and offers no sample of it"
_LOST = (
    "the state cannot be rebuilt from this seat's view and the moves so far, and the game offers "
    "no sample of it"
)


class Follower:
    """`chance` is the bot's own, and decides all luck in the states that this makes."""

    def __init__(self, game: BoardGame, chance: Random) -> None:
        self._game, self._chance = game, chance
        self._followed: BoardState | None = None
        self._told: list[str] = []
        self._removed: list[int] = []
        with suppress(Exception):  # Builds tables and imports modules before the clock runs.
            state = game.start(game.seats[0], 0)
            step = random_step(game, state, game.seats[0], Random(0)) or {}
            state = after_step(state, step)
            state.outcome()
            state.evaluate(0)

    def start(self, view: SeatView) -> None:
        self._followed, self._told, self._removed = None, [], []
        if not (self._game.hidden or isinstance(self._game, SampledGame)):
            self._followed = self._started(view, None) or self._started(view, view.position)

    def follow(self, moves: Sequence[str], seat: int) -> None:
        """Takes in whole steps, as `last` lists them for this seat."""
        self._told += moves
        if self._followed is not None:
            try:
                play_told(self._followed, moves, seat)
            except Exception:  # Our chance is not the match's, so any move may be impossible.
                self._followed = None

    def remove(self, seat: int) -> None:
        self._removed.append(seat)
        if self._followed is not None:
            try:
                _remove(self._followed, seat)
            except Exception:
                self._followed = None

    def state(self, view: SeatView, moves: Sequence[str] | None) -> BoardState | ViewState:
        """A new object each time. `moves` are those that the referee listed, if it did."""
        game, seed = self._game, self._chance.getrandbits(64)
        if isinstance(game, SampledGame):
            sampler = partial(_sampled, game, view, tuple(self._told), tuple(self._removed))
            if game.hidden:
                return ViewState(view, moves or (), seed, sampler)
            return sampler(Random(seed))
        if game.hidden:
            return ViewState(view, moves or (), seed, _HIDDEN)
        if not _fits(self._followed, view, moves):
            self._followed = self._started(view, view.position)
        if self._followed is None or not _fits(self._followed, view, moves):
            return ViewState(view, moves or (), seed, _LOST)
        return for_search(self._followed.copy(), view.seat)

    def _started(self, view: SeatView, position: str | None) -> BoardState | None:
        with suppress(Exception):  # A view need not be a position, so the game may fail on it.
            state = self._game.start(view.seats, self._chance.getrandbits(64), position)
            if (position is None or is_writable(state)) and state.view(view.seat) == view.position:
                return state
        return None


def for_search(state: BoardState, seat: int) -> BoardState:
    """Gives a whole state what a search counts on in every game."""
    # Not in `BoardState`, where they would come before a dataclass's field or a mixin's method.
    kind: Any = type(state)
    if not hasattr(kind, "sample"):
        kind.sample = lambda self, chance: self.copy()
    if kind.__repr__ is object.__repr__:
        kind.__repr__ = lambda self: f"<{kind.__name__}: {self.position()}>"
    return state if takes_turns(state) else in_turns(state, seat)


def _fits(state: BoardState | None, view: SeatView, moves: Sequence[str] | None) -> bool:
    if state is None or state.view(view.seat) != view.position:
        return False
    if view.seat not in seats_to_move(state):
        return False
    return moves is None or set(legal_moves(state, view.seat)) == set(moves)


def _sampled(
    game: SampledGame, view: SeatView, told: Sequence[str], removed: Sequence[int], chance: Random
) -> BoardState:
    state = game.sample_state(view, told, chance)
    for seat in removed:
        _remove(state, seat)
    return for_search(state, view.seat)


def _remove(state: BoardState, seat: int) -> None:
    if not state.is_out(seat):
        state.remove(seat)
