"""A moment of a board game, in a form from which it can be set up again."""

from collections.abc import Sequence
from typing import NamedTuple


class Played(NamedTuple):
    seat: int
    move: str | None  # None where the seat was removed.


class Situation(NamedTuple):
    """Either a position alone, or a seed and all that has been played since the start."""

    position: str | None = None  # With a seed, the one that the match started from.
    seed: int | None = None
    played: Sequence[Played] = ()
    seat: int | None = None  # The seat that is asked, if it is not the first to move.
