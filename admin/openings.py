"""A file of start positions."""

from engine.errors import InputError
from engine.game import Game
from engine.source import Source


def read_openings(source: Source, game: Game, seats: int) -> list[str]:
    """One position a line. Blank lines, and lines that start with `#`, are skipped."""
    positions = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if (position := line.strip()) and not position.startswith("#"):
            try:
                game.for_deal(0).start(seats, 0, position)
            except InputError as error:
                raise source.error(error.message, number) from None
            positions.append(position)
    if not positions:
        raise source.error("there is no position in this file; write one on each line")
    return positions
