"""The XML dialects. Each turns a kind of game into exchanges of messages.

A game names its dialect, which is the package of that name here. Its module `dialect` has
`DIALECT`, the admin's side, and its module `bot` has `make_bot`, for the built-in bots.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from referee.engine.files.errors import RefereeError

if TYPE_CHECKING:  # A built-in bot starts sooner without them.
    from referee.engine.game import Game
    from referee.proxy.protocol.dialects.base import Dialect


def dialect_for(game: "Game") -> "Dialect":
    try:
        kind: type[Dialect] = import_module(f"{__name__}.{game.dialect}.dialect").DIALECT
    except ModuleNotFoundError as error:
        problem = f"the game '{game.name}' speaks an unknown dialect, '{game.dialect}'"
        raise RefereeError(problem) from error
    return kind(game)
