"""Where each deal of a series starts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from referee.admin.match.openings import RANDOM, own_opening, read_book
from referee.admin.match.settings import MatchSettings
from referee.engine.game import Game
from referee.engine.registry import make_game


class Starts(NamedTuple):
    """With neither, every deal starts from the settings' own position."""

    book: Sequence[str] = ()
    random: bool = False  # After a few random moves.

    @classmethod
    def read(cls, named: str | None, find: Callable[[str], Path], game: Game, seats: int) -> Self:
        """`find` gives the path of a file that is `named`."""
        if named and named.strip().lower() == RANDOM and not find(named).is_file():
            return cls(random=True)
        return cls(read_book(find(named), game, seats) if named else ())

    def for_deal(self, settings: MatchSettings, seats: int, turn: int, seed: int) -> MatchSettings:
        """A book's positions are taken in turn, and begin again after the last."""
        if self.random:
            return settings._replace(position=own_opening(make_game(settings.game), seats, seed))
        return (
            settings._replace(position=self.book[turn % len(self.book)]) if self.book else settings
        )
