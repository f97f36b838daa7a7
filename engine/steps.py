"""Plays any kind of board game in one way. A step is one turn, or several seats' turns at once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from random import Random

from referee.engine.board import BoardGame, BoardState, after_move
from referee.engine.checked import checked_observation
from referee.engine.clashes import replaces
from referee.engine.files.errors import InputError
from referee.engine.game import Game, State
from referee.engine.kinds import SeatView, SimultaneousState, UnlistedGame, UnwritableState
from referee.engine.picture import MoveNote
from referee.engine.seeds import derive

Step = Mapping[int, str]  # Moves, by seat.
RANDOM_OPENING = "after {} random steps"  # The one kind of position that an unwritable game has.


def is_writable(state: State) -> bool:
    """Whether `Game.start` reads its position back."""
    return not isinstance(state, UnwritableState)


def needs_history(game: BoardGame, state: BoardState) -> bool:
    """Whether a test case holds a seed and the moves so far, in place of a position."""
    return not is_writable(state) or keeps_secrets(game)


def keeps_secrets(game: Game) -> bool:
    """Whether a whole position may hold private data, which must outlast the match."""
    if not game.hidden:
        return False
    from referee.engine.game_files import has_private_data

    return has_private_data(game.spec)


def start_state(game: BoardGame, seats: int, seed: int, position: str | None) -> BoardState:
    if (opening := opening_steps(game, seats, seed, position)) is not None:
        state = game.start(seats, seed, None)
        for step in opening:
            play_step(state, step)
        return state
    state = game.start(seats, seed, position)
    if position is not None and not is_writable(state):
        problem = f"{game.name} has no position that reads back"
        raise InputError(f"{problem}; it can start from '{RANDOM_OPENING.format(4)}'")
    return state


def opening_steps(
    game: BoardGame, seats: int, seed: int, position: str | None
) -> list[Step] | None:
    """The steps that `RANDOM_OPENING` stands for, short of any that would end the game."""
    found = position and re.fullmatch(RANDOM_OPENING.format("([0-9]{1,4})"), position.strip())
    if not found or is_writable(state := game.start(seats, seed, None)):
        return None
    steps: list[Step] = []
    chance = Random(derive(seed, "opening"))
    while len(steps) < int(found[1]) and (step := random_step(game, state, seats, chance)):
        play_step(state, step)
        if state.outcome() or any(map(state.is_out, range(seats))):
            break
        steps.append(step)
    return steps


def seats_to_move(state: State) -> Sequence[int]:
    if isinstance(state, SimultaneousState):
        return sorted({*map(int, state.seats_to_move())})
    return (int(state.to_move()),)


def takes_turns(state: State) -> bool:
    return not isinstance(state, SimultaneousState) or state.always_in_turns()


def legal_moves(state: BoardState, seat: int) -> Sequence[str]:
    """Of a seat that is to move. Empty if the game does not list them."""
    return state.moves_for(seat) if isinstance(state, SimultaneousState) else state.moves()


def seat_view(state: BoardState, seat: int, seats: int) -> SeatView:
    return SeatView(seat, seats, state.view(seat), checked_observation(state, seat))


def explains_moves(state: BoardState) -> bool:
    if isinstance(state, SimultaneousState):
        return type(state).explain_for is not SimultaneousState.explain_for
    return type(state).explain is not BoardState.explain


def explain_move(state: BoardState, seat: int, move: str) -> MoveNote:
    if isinstance(state, SimultaneousState):
        return state.explain_for(seat, move)
    return state.explain(move)


def try_move(state: BoardState, seat: int, move: str) -> None:
    """Raises any foul in the move. Unless steps are simultaneous, that means playing it."""
    if isinstance(state, SimultaneousState):
        state.check_move(seat, move)
    else:
        state.play(move)


def play_step(state: BoardState, step: Step) -> None:
    """Plays a move for each seat that is to move, or raises a `Foul` and changes nothing."""
    if isinstance(state, SimultaneousState):
        for seat, move in step.items():
            state.check_move(seat, move)
        state.play_step(dict(step))
    else:
        state.play(*step.values())


def play_told(state: BoardState, moves: Iterable[str], seat: int) -> None:
    """Plays whole steps, as `last` lists them for this seat: in each, its own move comes first."""
    told = iter(moves)
    for first in told:
        seats = sorted(seats_to_move(state), key=lambda other: other != seat)
        step = zip(seats, (first, *islice(told, len(seats) - 1)), strict=True)
        play_step(state, dict(sorted(step)))


def after_step(state: BoardState, step: Step) -> BoardState:
    copy = state.copy()
    play_step(copy, step)
    return copy


def legal_steps(state: BoardState) -> list[Step]:
    """Every combination of the listed moves of the seats that are to move."""
    seats = seats_to_move(state)
    choices = product(*(legal_moves(state, seat) for seat in seats)) if seats else ()
    return [dict(zip(seats, moves, strict=True)) for moves in choices]


def perft(state: BoardState, depth: int) -> int:
    """The number of sequences of exactly `depth` steps."""
    if replaces(state, "perft"):
        return state.perft(depth)
    if depth <= 1:
        return len(state.moves()) if depth else 1
    return sum(perft(after_move(state, move), depth - 1) for move in state.moves())


def random_step(game: BoardGame, state: BoardState, seats: int, chance: Random) -> Step | None:
    """None if a seat has no listed move, and the game has no random one."""
    step = {}
    for seat in seats_to_move(state):
        if moves := legal_moves(state, seat):
            step[seat] = chance.choice(moves)
        elif isinstance(game, UnlistedGame):
            step[seat] = game.random_move(seat_view(state, seat, seats), chance)
        else:
            return None
    return step or None
