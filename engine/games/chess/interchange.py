"""What other chess programs take for granted, in UCI and in PGN."""

from typing import TypeGuard

from referee.engine.game import Game
from referee.engine.games.chess.game import Chess

STANDARD = "chess"  # The variant that needs no name.
USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def is_two_sided_chess(game: Game) -> TypeGuard[Chess]:
    return isinstance(game, Chess) and len(set(game.sides(game.seats[0]))) == 2
