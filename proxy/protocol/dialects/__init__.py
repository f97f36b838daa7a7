"""The XML dialects. Each turns a kind of game into exchanges of messages."""

from referee.engine.files.errors import RefereeError
from referee.engine.game import Game
from referee.proxy.protocol.dialects.base import Dialect


def dialect_for(game: Game) -> Dialect:
    if game.dialect == "board":
        from referee.proxy.protocol.dialects.board import BoardDialect

        return BoardDialect(game)
    if game.dialect == "squadron":
        from referee.proxy.protocol.dialects.squadron.dialect import SquadronDialect

        return SquadronDialect(game)
    raise RefereeError(f"the game '{game.name}' speaks an unknown dialect, '{game.dialect}'")
