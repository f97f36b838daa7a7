"""Plays any kind of board game in one way. A step is one turn, or several seats' turns at once."""

from collections.abc import Mapping, Sequence
from itertools import product
from random import Random

from referee.engine.board import BoardGame, BoardState
from referee.engine.checked import checked_observation
from referee.engine.game import State
from referee.engine.kinds import SeatView, SimultaneousState, UnlistedGame, UnwritableState
from referee.engine.picture import MoveNote

Step = Mapping[int, str]  # Moves, by seat.


def is_writable(state: State) -> bool:
    """Whether `Game.start` reads its position back."""
    return not isinstance(state, UnwritableState)


def seats_to_move(state: State) -> Sequence[int]:
    if isinstance(state, SimultaneousState):
        return sorted(map(int, state.seats_to_move()))
    return (state.to_move(),)


def legal_moves(state: BoardState, seat: int) -> Sequence[str]:
    """Of a seat that is to move. Empty if the game does not list them."""
    return state.moves_for(seat) if isinstance(state, SimultaneousState) else state.moves()


def explain_move(state: BoardState, seat: int, move: str) -> MoveNote:
    if isinstance(state, SimultaneousState):
        return state.explain_for(seat, move)
    return state.explain(move)


def play_step(state: BoardState, step: Step) -> None:
    """Plays a move for each seat that is to move, or raises a `Foul` and changes nothing."""
    if isinstance(state, SimultaneousState):
        for seat, move in step.items():
            state.check_move(seat, move)
        state.play_step(dict(step))
    else:
        state.play(*step.values())


def after_step(state: BoardState, step: Step) -> BoardState:
    copy = state.copy()
    play_step(copy, step)
    return copy


def legal_steps(state: BoardState) -> list[Step]:
    """Every combination of the listed moves of the seats that are to move."""
    seats = seats_to_move(state)
    choices = product(*(legal_moves(state, seat) for seat in seats)) if seats else ()
    return [dict(zip(seats, moves, strict=True)) for moves in choices]


def random_step(game: BoardGame, state: BoardState, seats: int, chance: Random) -> Step | None:
    """None if a seat has no listed move, and the game has no random one."""
    step = {}
    for seat in seats_to_move(state):
        if moves := legal_moves(state, seat):
            step[seat] = chance.choice(moves)
        elif isinstance(game, UnlistedGame):
            view = SeatView(seat, seats, state.view(seat), checked_observation(state, seat))
            step[seat] = game.random_move(view, chance)
        else:
            return None
    return step or None
