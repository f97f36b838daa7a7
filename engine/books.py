"""How a game reads a book of start positions. A game with formats of its own registers here.

These are not methods, which a member of a user's game might have the name of.
"""

import re
from collections.abc import Callable, Iterator
from functools import singledispatch
from typing import NamedTuple

from referee.engine.game import Game


class Entry(NamedTuple):
    """One opening, found but not yet read, since a large book is only sampled."""

    line: int
    text: str
    read: Callable[[str], str | None]  # Gives its position, or None if it is to be passed over.


@singledispatch
def entries_in(game: Game, book: str) -> Iterator[Entry]:
    return line_entries(book, str)


def line_entries(book: str, read: Callable[[str], str | None]) -> Iterator[Entry]:
    for number, line in enumerate(re.finditer(r"^.*", book, re.MULTILINE), 1):
        if (text := line[0].replace("\ufeff", "").strip()) and not text.startswith("#"):
            yield Entry(number, text, read)
