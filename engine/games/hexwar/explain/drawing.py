"""A position as a picture."""

from collections.abc import Sequence
from functools import cache

from referee.engine.games.hexwar.grid import NAMES, PLACES, SIDE_NAMES
from referee.engine.games.hexwar.notation import Position
from referee.engine.games.hexwar.pieces import EMPTY, Contents
from referee.engine.picture import Cell, LegendEntry, Picture, Piece

_SIDES = ("White", "Black")
_PHASES = ("first action (phase M): a move", "second action (phase A): a move or an attack")


def picture(position: Position, contents: Contents, legend: Sequence[LegendEntry]) -> Picture:
    board, side, phase, turn = position
    pieces = [
        Piece(NAMES[cell], held[0], contents[held].kind.name, contents[held].side, held[1:])
        for cell, held in enumerate(board)
        if held != EMPTY
    ]
    caption = f"{_SIDES[side]}'s turn {turn}, {_PHASES[phase]}"
    return Picture(_cells(), pieces, caption=caption, side_names=_SIDES, legend=legend)


def with_side_names(reason: str) -> str:
    """A result names the loser by its letter, which programs may rely on."""
    letter, has_no, castle = reason.partition(" has no ")
    return _SIDES[SIDE_NAMES.index(letter)] + has_no + castle if letter in SIDE_NAMES else reason


@cache
def _cells() -> Sequence[Cell]:
    """`w` is at the bottom, facing up."""
    return tuple(
        Cell(name, round((x - y + 5) * 3**0.5 / 2, 4), (x + y + 10) / 2, "hex", (x + y) % 3)
        for name, (x, y) in zip(NAMES, PLACES, strict=True)
    )
