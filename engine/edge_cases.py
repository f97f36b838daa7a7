"""Reachable situations of a board game that bots tend to get wrong."""

from collections.abc import Callable, Sequence
from random import Random

from referee.engine.board import BoardGame
from referee.engine.files.errors import InputError
from referee.engine.seeds import Choose
from referee.engine.situation import Played, Situation
from referee.engine.steps import (
    legal_moves,
    needs_history,
    play_step,
    random_step,
    seats_to_move,
    start_state,
)

_MOST_PLIES = 200

# Ways to pick one position out of a game, by its legal moves. Among equals, the latest is taken.
_CRITERIA: Sequence[Callable[[Sequence[str]], int]] = (
    lambda moves: 0,
    lambda moves: -len(moves),  # Forced replies.
    len,
    lambda moves: max(map(len, moves), default=0),  # Promotions and capture chains.
)


def edge_case(game: BoardGame, choose: Choose, position: str | None) -> Situation:
    """A situation from a random game, in which the game is not over."""
    plies, criterion = choose(0, _MOST_PLIES), _CRITERIA[choose(0, len(_CRITERIA) - 1)]
    seed, seats = choose(0, 2**16), game.seats[0]
    state, chance = start_state(game, seats, seed, position), Random(seed)
    if state.outcome():
        raise InputError("the game is over in this position, so there is nothing to probe")
    played: list[Played] = []
    seen: list[tuple[int, int, Situation]] = []
    while len(seen) <= plies and not state.outcome():
        movers = seats_to_move(state)
        seat = movers[seed % len(movers)]
        asked = None if seat == movers[0] else seat
        if needs_history(game, state):
            situation = Situation(position, seed, tuple(played), asked)
        else:
            situation = Situation(state.position(), seat=asked)
        seen.append((criterion(legal_moves(state, seat)), len(seen), situation))
        if (step := random_step(game, state, seats, chance)) is None:
            break
        play_step(state, step)
        played += map(Played._make, step.items())
    return max(seen[: plies % len(seen) + 1])[2]  # Wraps, or a short game would show only its end.
