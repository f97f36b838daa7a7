"""Reachable positions of a board game that bots tend to get wrong."""

from collections.abc import Callable, Sequence
from random import Random

from referee.engine.board import BoardGame
from referee.engine.files.errors import InputError
from referee.engine.seeds import Choose

_MOST_PLIES = 200

# Ways to pick one position out of a game, by its legal moves. Among equals, the latest is taken.
_CRITERIA: Sequence[Callable[[Sequence[str]], int]] = (
    lambda moves: 0,
    lambda moves: -len(moves),  # Forced replies.
    len,
    lambda moves: max(map(len, moves), default=0),  # Promotions and capture chains.
)


def edge_case_position(game: BoardGame, choose: Choose, position: str | None) -> str:
    """A position from a random game, in which the game is not over."""
    plies, criterion = choose(0, _MOST_PLIES), _CRITERIA[choose(0, len(_CRITERIA) - 1)]
    seed = choose(0, 2**16)
    state, chance = game.start(game.seats[0], seed, position), Random(seed)
    if state.outcome():
        raise InputError("the game is over in this position, so there is nothing to probe")
    seen: list[tuple[int, int, str]] = []
    while len(seen) <= plies and not state.outcome():
        moves = state.moves()
        seen.append((criterion(moves), len(seen), state.position()))
        if not moves:
            break
        state.play(chance.choice(moves))
    return max(seen[: plies % len(seen) + 1])[2]  # Wraps, or a short game would show only its end.
