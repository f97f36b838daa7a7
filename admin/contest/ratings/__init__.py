"""Ratings on the Elo scale, and how far to trust them. NumPy loads on first use."""

from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

from referee.admin.contest.ratings.played import MatchRanks, PlayedMatch
from referee.admin.match.result import VICTORY
from referee.admin.series.statistics import ELO, Z95

__all__ = ["MatchRanks", "Rating", "rate", "rate_alone"]

MEAN = 1500
THE_GAME = ""  # No entrant has this name.


class Rating(NamedTuple):
    name: str
    rank: int  # From 1. Equal ratings share a rank.
    rating: float  # The field's mean is 1500.
    low: float  # The 95% interval.
    high: float
    above_next: float | None  # The chance that it is stronger than the next row; None at the end.


def rate_alone(
    entrants: Iterable[str], played: Iterable[PlayedMatch], order: Sequence[str] = ()
) -> list[Rating]:
    duels = against_the_game(played)
    return rate(entrants, duels, [THE_GAME] if duels else [], order)


def against_the_game(played: Iterable[PlayedMatch]) -> list[MatchRanks]:
    """In a solo game the opponent is the game, which wins whatever the bot does not."""
    return [
        MatchRanks(deal, (seat.name, THE_GAME), (0, 1), (0, 1 if seat.outcome == VICTORY else -1))
        for deal, (seat,) in played
    ]


def rate(
    entrants: Iterable[str],
    played: Iterable[MatchRanks],
    unlisted: Sequence[str] = (),
    order: Sequence[str] = (),
) -> list[Rating]:
    """Best first, and equals in `order` or else by name. Strangers' matches are left out."""
    from referee.admin.contest.ratings.large_fit import fitted

    names = list(order) or sorted(set(entrants))
    if not names:
        return []
    with fitted([*names, *unlisted], played) as fit:
        strengths = fit.strengths[: len(names)]
        centre = strengths.mean() if unlisted else 0
        ratings = [round(MEAN + ELO * float(strength - centre), 1) for strength in strengths]
        ranking = sorted(range(len(names)), key=lambda bot: -ratings[bot])
        errors, of_leads = (ELO * each for each in fit.errors(ranking))
    rows: list[Rating] = []
    for place, bot in enumerate(ranking, 1):
        rating, above_next = ratings[bot], None
        if place < len(ranking):
            lead = rating - ratings[ranking[place]]
            above_next = round(NormalDist().cdf(lead / float(of_leads[place - 1])), 3)
        rank = rows[-1].rank if rows and rows[-1].rating == rating else place
        margin = Z95 * float(errors[place - 1])
        low, high = round(rating - margin, 1), round(rating + margin, 1)
        rows.append(Rating(names[bot], rank, rating, low, high, above_next))
    return rows
