"""Finds the tables that should do most to settle the order."""

from collections.abc import Sequence

import numpy as np

from referee.admin.contest.formats.base import Deal
from referee.admin.contest.formats.meetings import Meetings
from referee.admin.contest.ratings.dense_fit import DenseFit
from referee.admin.contest.ratings.design import Floats
from referee.admin.contest.ratings.duels import pairings
from referee.admin.contest.ratings.fit import damping, expit
from referee.admin.contest.ratings.played import MatchRanks
from referee.admin.series.seating import lineups

# A rematch is worth less than the model thinks: two bots may just repeat themselves, or one may
# happen to suit the other.
REMATCH_DISCOUNT = 0.05


def most_telling(
    names: Sequence[str],
    sides: tuple[int, ...],
    played: Sequence[MatchRanks],
    meetings: Meetings,
    count: int,
) -> list[Deal]:
    """Chosen one by one, each allowing for what those before it are going to reveal."""
    fit = DenseFit(names, played)
    forecast = Forecast(fit.strengths, fit.spread, sides)
    met = np.array([[meetings.met[a, b] for b in names] for a in names])
    deals = []
    for _ in range(count):
        gains = forecast.pair_gains() / (1 + REMATCH_DISCOUNT * met)
        # Rounded, so that equal gains are settled by lot and not by a machine's arithmetic.
        gains = np.round(gains / gains.max(), 6)
        np.fill_diagonal(gains, -np.inf)
        chosen = list(divmod(int(gains.argmax()), len(names)))
        while len(chosen) < len(sides):
            chosen.append(int(gains[chosen].sum(axis=0).argmax()))
        table = forecast.best_lineup(chosen)
        forecast.expect(table)
        met[np.ix_(table, table)] += 1
        deals.append(meetings.deal(tuple(names[bot] for bot in table)))
    return deals


class Forecast:
    """The doubt that will be left once the chosen deals are played, and what it costs."""

    def __init__(self, strengths: Floats, spread: Floats, sides: tuple[int, ...]) -> None:
        self._sides, self._seats, self._pairings = sides, len(sides), pairings(sides)
        self._strengths, self._spread = strengths, spread.copy()
        lead = strengths[:, None] - strengths
        doubt = of_differences(spread) + np.eye(len(lead))
        self._information = self._seats * _closeness(lead, doubt)
        # How fast a pair's chance of being in the wrong order falls with its variance.
        urgency = np.exp(-np.minimum(lead**2 / (2 * doubt), 20)) / doubt
        self._cost = np.diag(urgency.sum(axis=0)) - urgency
        self._benefit = self._spread @ self._cost @ self._spread

    def doubts(self) -> Floats:
        """The variance of each pair's lead."""
        return of_differences(self._spread)

    def pair_gains(self) -> Floats:
        return of_differences(self._benefit) / (1 / self._information + self.doubts())

    def best_lineup(self, chosen: Sequence[int]) -> tuple[int, ...]:
        tables = lineups(chosen, self._sides)
        return max(tables, key=self.table_gain) if len(tables) > 1 else tables[0]

    def table_gain(self, table: Sequence[int]) -> float:
        gain = sum(
            signs @ self._benefit @ signs / (1 / information + signs @ self._spread @ signs)
            for signs, information in self._duels(table)
        )
        return float(f"{gain:.6g}")

    def expect(self, table: Sequence[int]) -> None:
        """Both matrices change by low rank (Sherman-Morrison), which spares a new product."""
        for signs, information in self._duels(table):
            shift = self._spread @ signs
            shift /= np.sqrt(1 / information + signs @ shift)
            pull = self._cost @ shift
            change = np.outer(shift, self._spread @ pull - (shift @ pull) / 2 * shift)
            self._benefit -= change + change.T
            self._spread -= np.outer(shift, shift)

    def _duels(self, table: Sequence[int]) -> list[tuple[Floats, float]]:
        duels: list[tuple[Floats, float]] = []
        for pairing in self._pairings:
            signs = np.zeros(len(self._strengths))
            signs[[table[seat] for seat in pairing.seats]] = pairing.signs
            closeness = _closeness(signs @ self._strengths, signs @ self._spread @ signs)
            duels.append((signs, self._seats * pairing.weight * float(closeness)))
        return duels


def of_differences(covariance: Floats) -> Floats:
    own = np.diag(covariance)
    return own[:, None] + own - 2 * covariance


def _closeness(lead: Floats, doubt: Floats) -> Floats:
    """The mean of p(1 - p) over an uncertain lead."""
    scale = damping(doubt)
    return np.asarray(scale * expit(scale * lead) * expit(-scale * lead))
