"""Every version's rating and standing, from all ranked matches at once."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from referee.admin.contest.ladder.ranking.evidence import Evidence, stand_ins
from referee.admin.contest.ladder.ranking.scores import Scores
from referee.admin.contest.ratings import MEAN, THE_GAME, against_the_game
from referee.admin.contest.ratings.design import Floats
from referee.admin.contest.ratings.sparse_fit import SparseFit
from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.standings import tally
from referee.admin.series.scores import is_offender
from referee.admin.series.statistics import ELO, Z95

_RECENT = 400  # Replaced versions whose errors are followed exactly. The rows have met them most.
_SHORTEST_TERM = 100  # Versions. A few are no trend.


class Strengths:
    """`names` are all who may be paired: the rows, the stand-ins, and then the `replaced`."""

    def __init__(self, evidence: Evidence, replaced: Sequence[str]) -> None:
        solo = len(evidence.sides) == 1
        spare = [THE_GAME] if solo else stand_ins(len(evidence.sides) - 1)
        self.names = [*evidence.rows, *spare, *replaced]
        everyone = list(dict.fromkeys([*self.names, *reversed(list(evidence.teams))]))
        if solo:
            duels = against_the_game(evidence.played if evidence.rank_by == "wins" else ())
        else:
            duels = [match.ranks() for match in evidence.played]
        self._index = {name: at for at, name in enumerate(everyone)}
        exact = min(len(everyone), len(self.names) + _RECENT)
        self.fit = SparseFit(everyone, duels, exact, _lateness(evidence, everyone))
        self.spread: Floats = self.fit.spread[: len(self.names), : len(self.names)]
        # About the mean of the field, since an error that all rows share changes no order.
        self.covariance: Floats = self.fit.covariance(max(len(evidence.field), 2 * solo))
        self._variances = self.fit.variances()
        self._variances[: len(self.covariance)] = np.diag(self.covariance)
        # Were the mean of the rows fixed, a bot would seem to get worse as the others improve.
        founders = [self._index[name] for name in evidence.founders()]
        self._origin = float(self.fit.strengths[founders].mean()) if founders else 0.0

    def strength(self, name: str) -> float:
        return float(self.fit.strengths[self._index[name]])

    def rating(self, name: str) -> tuple[float, float, float]:
        """With its 95% interval."""
        rating = MEAN + ELO * (self.strength(name) - self._origin)
        margin = Z95 * ELO * math.sqrt(max(self._variances[self._index[name]], 0))
        return round(rating, 1), round(rating - margin, 1), round(rating + margin, 1)

    def chance_above(self, name: str, rival: str) -> float:
        a, b, covariance = self._index[name], self._index[rival], self.covariance
        variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
        lead = self.strength(name) - self.strength(rival)
        return round(NormalDist().cdf(lead / math.sqrt(variance)), 3)


def _lateness(evidence: Evidence, names: Sequence[str]) -> Floats:
    """How far into the term each was uploaded, in two curves. A team's first version has 0.

    A class improves. One prior for the whole term would pull every late version down.
    """
    first = {team: name for name, team in reversed(list(evidence.teams.items()))}
    later = [name for name, team in evidence.teams.items() if first[team] != name]
    places = {name: place for place, name in enumerate(later, 1)}
    part = np.array([places.get(name, 0) for name in names]) / max(len(later), _SHORTEST_TERM)
    return np.asarray(2 * np.column_stack([np.sqrt(part), part]))


def stand(evidence: Evidence, strengths: Strengths) -> dict[str, Standing]:
    """The rows, best first, and then the other versions that have played, with rank 0."""
    scores, by_score = Scores(evidence), evidence.rank_by == "score"
    found = {
        name: Standing(
            *(0, name, *strengths.rating(name), None),
            *tally(evidence.seats[name]),
            None,
            *scores.mean(name),
        )
        for name in dict.fromkeys([*evidence.rows, *filter(evidence.seats.get, evidence.teams)])
    }

    def merit(name: str) -> tuple[float, ...]:
        row, own = found[name], evidence.seats[name]
        if not own:
            return (math.inf,)
        if by_score:
            return -(row.score or 0), sum(map(is_offender, own)) / len(own)
        return (-row.rating,)

    order = sorted(evidence.rows, key=merit)
    chance_above = scores.chance_above if by_score else strengths.chance_above
    above = {a: chance_above(a, b) for a, b in pairwise(order) if evidence.seats[b]}
    ranks: dict[tuple[float, ...], int] = {}
    rows = {
        name: found[name]._replace(
            rank=ranks.setdefault(merit(name), place), above_next=above.get(name)
        )
        for place, name in enumerate(order, 1)
    }
    return rows | {name: row for name, row in found.items() if name not in rows}
