"""A fit turned into rows on the Elo scale."""

import math
from collections.abc import Iterable
from statistics import NormalDist

from referee.admin.contest.ratings import Rating
from referee.admin.contest.ratings.fit import Fit
from referee.admin.contest.ratings.played import Played
from referee.admin.series.statistics import ELO, Z95

MEAN = 1500


def table(entrants: Iterable[str], played: Iterable[Played]) -> list[Rating]:
    names = sorted(set(entrants))
    if not names:
        return []
    fit = Fit(names, played)
    covariance = fit.covariance() * ELO**2
    ratings = [round(MEAN + ELO * float(strength), 1) for strength in fit.strengths]
    order = sorted(range(len(names)), key=lambda bot: -ratings[bot])
    rows: list[Rating] = []
    for place, bot in enumerate(order, 1):
        rating, above_next = ratings[bot], None
        if place < len(order):
            rival = order[place]
            variance = covariance[bot, bot] + covariance[rival, rival] - 2 * covariance[bot, rival]
            above_next = round(NormalDist().cdf((rating - ratings[rival]) / math.sqrt(variance)), 3)
        rank = rows[-1].rank if rows and rows[-1].rating == rating else place
        margin = Z95 * math.sqrt(max(covariance[bot, bot], 0))
        low, high = round(rating - margin, 1), round(rating + margin, 1)
        rows.append(Rating(names[bot], rank, rating, low, high, above_next))
    return rows
