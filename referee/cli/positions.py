"""Sets up the one position that `moves` and `perft` look at."""

from referee.cli.matches import open_game
from referee.engine.board import BoardState
from referee.engine.files.errors import InputError
from referee.engine.game import State
from referee.engine.seeds import seed_or_fresh


def open_position(
    name: str, options: list[str] | None, position: str | None, seed: int | None
) -> State:
    """For the fewest players that the game allows."""
    game = open_game(name, options)
    deal = seed_or_fresh(seed)
    return game.for_deal(deal).start(min(game.seats), deal, position)


def with_moves(state: State, name: str) -> BoardState:
    if not isinstance(state, BoardState):
        raise InputError(
            f"a turn of {name} is an exchange of messages, so its moves cannot be listed; "
            f"`referee moves {name} --board` draws a position"
        )
    if not state.moves() and not state.outcome():
        raise InputError(f"{name} does not list its moves; define moves() on its state")
    return state
