"""The XML dialects. Each turns a kind of game into exchanges of messages."""

from engine.errors import RefereeError
from engine.game import Game
from proxy.dialects.base import Dialect


def dialect_for(game: Game) -> Dialect:
    if game.dialect == "board":
        from proxy.dialects.board import BoardDialect

        return BoardDialect(game)
    if game.dialect == "squadron":
        from proxy.dialects.squadron import SquadronDialect

        return SquadronDialect(game)
    raise RefereeError(f"the game '{game.name}' speaks an unknown dialect, '{game.dialect}'")
