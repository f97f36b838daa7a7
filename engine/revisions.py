"""A rule that has been corrected still holds for the logs that were played under it."""

from functools import singledispatch

from referee.engine.game import Game


@singledispatch  # Not a method, which a member of a user's game might have the name of.
def as_in_revision(game: Game, revision: int) -> Game:
    """The game as it was played when logs had this revision."""
    return game
