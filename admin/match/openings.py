"""A file of start positions: one a line, and for chess as FEN or EPD."""

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.game import Game, position_in

MAX_OPENINGS_BYTES = 1024 * 1024  # Some 15,000 positions, which take a few seconds to check.


def read_openings(source: Source, game: Game, seats: int) -> list[str]:
    """Every position is checked, so that a bad one cannot turn up hours into a contest."""
    positions, rules = [], game.for_deal(0)
    for number, line in enumerate(source.text.split("\n"), 1):
        if not (line := line.replace("\ufeff", "").strip()) or line.startswith("#"):
            continue
        try:
            if (position := position_in(game, line)) is None:
                continue
            if outcome := rules.start(seats, 0, position).outcome():
                raise InputError(f"the game is already over in this position: {outcome.reason}")
        except InputError as error:
            raise source.error(error.message, number) from None
        positions.append(position)
    if not positions:
        raise source.error("there is no position in this file; write one on each line")
    return positions
