"""Where a check's matches start from: a book, the game's own openings, or its usual start."""

from functools import cache, partial
from typing import Any

from referee.admin.match.openings import RANDOM, own_opening
from referee.admin.series.starts import Starts
from referee.engine.files.config_file import Config
from referee.engine.game import Game
from referee.engine.seeds import shuffled


class Openings:
    def __init__(self, config: Config[Any], named: str | None, game: Game, seats: int) -> None:
        self._own = cache(partial(own_opening, game, seats))  # Every student has the same deals.
        starts = Starts.read(named, config.path, game, seats)
        self._is_own = starts.random
        self.named_files = [named] if named and starts.book else []
        self._book = cache(partial(shuffled, starts.book))

    def position(self, deal_seed: int, book_seed: int, number: int) -> str | None:
        """A book is shuffled, and begun again after its last position."""
        if self.named_files:
            return (book := self._book(book_seed))[number % len(book)]
        return self._own(deal_seed) if self._is_own else None

    def advice(self) -> str:
        """On how to make the matches differ."""
        if self.named_files or self._is_own:
            return "more 'openings', or an opponent that varies its play, would help"
        return f"'openings: {RANDOM}' would vary them"
