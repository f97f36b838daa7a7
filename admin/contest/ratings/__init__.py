"""Ratings on the Elo scale, and how far to trust them. NumPy loads on first use."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.admin.contest.ratings.played import Played

__all__ = ["Played", "Rating", "rate"]


class Rating(NamedTuple):
    name: str
    rank: int  # From 1. Equal ratings share a rank.
    rating: float  # The field's mean is 1500.
    low: float  # The 95% interval.
    high: float
    above_next: float | None  # The chance that it is stronger than the next row; None at the end.


def rate(names: Iterable[str], played: Iterable[Played]) -> list[Rating]:
    """Best first. Matches with a player who is not in `names` are left out."""
    from referee.admin.contest.ratings.table import table

    return table(names, played)
