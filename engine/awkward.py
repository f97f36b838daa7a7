"""Reachable positions of a board game that bots tend to get wrong."""

from collections.abc import Callable, Sequence
from random import Random

from engine.board import BoardGame
from engine.seeds import Choose

_MOST_PLIES = 200

# Ways to pick one position out of a game, by its legal moves. Among equals, the latest is taken.
_TASTES: Sequence[Callable[[Sequence[str]], int]] = (
    lambda moves: 0,
    lambda moves: -len(moves),  # Forced replies.
    len,
    lambda moves: max(map(len, moves), default=0),  # Promotions and capture chains.
)


def awkward_position(game: BoardGame, choose: Choose, position: str | None) -> str:
    """A position from a random game, in which the game is not over."""
    plies, taste = choose(0, _MOST_PLIES), _TASTES[choose(0, len(_TASTES) - 1)]
    seed = choose(0, 2**16)
    state, chance = game.start(game.seats[0], seed, position), Random(seed)
    best, best_worth = state.position(), None
    for _ in range(plies + 1):
        if state.outcome() or not (moves := state.moves()):
            break
        if best_worth is None or taste(moves) >= best_worth:
            best, best_worth = state.position(), taste(moves)
        state.play(chance.choice(moves))
    return best
